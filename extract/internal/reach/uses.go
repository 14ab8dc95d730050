package reach

import (
	"path"
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/source/project"
)

// maxNamesakes is how many declarations may share a name that still points at one of them.
const maxNamesakes = 6

// uses returns, judging by the bytes alone, where a site may be used under a name.
// A plain word such as "start" counts only in the files that know its owner.
func (x *Explorer) uses(word string, target *site) []mark {
	home := target.source
	var marks []mark
	namesakes := 0
	for _, source := range x.m.Unit.MayMention(word) {
		// A package does not name those that depend on it.
		if source.Package != home.Package && x.m.Unit.Dependents[source.Package] > 0 && x.m.Unit.Dependents[home.Package] == 0 {
			continue
		}
		for _, offset := range source.Offsets(word) {
			switch {
			case looksDeclared(source, offset):
				namesakes++
			case source == home && target.node.Start <= offset && offset < target.node.End:
			case looksUsed(source.Text(), offset, word):
				marks = append(marks, mark{source, offset, target})
			}
		}
	}
	compound := len(word) > 7 && strings.ContainsAny(word[1:], "_ABCDEFGHIJKLMNOPQRSTUVWXYZ") && !strings.HasPrefix(word, "__")
	if compound && (namesakes <= maxNamesakes || mentionsTools(word)) {
		return marks
	}
	// Registering is what a method named so is for, whichever file calls it.
	registers := strings.HasPrefix(heap.Fold(word), "regist") || mentionsTools(word)
	var source *project.Source
	var related bool
	return slices.DeleteFunc(marks, func(use mark) bool {
		if use.source != source {
			source, related = use.source, knowsOwner(use.source, target, word) || registers && mentionsTools(use.source.Text())
		}
		return !related || !compound && !looksCalled(use, word)
	})
}

func knowsOwner(source *project.Source, target *site, word string) bool {
	home := target.source
	switch {
	case source == home, path.Dir(source.Path) == path.Dir(home.Path) && home.Language.MethodsOutsideTypes:
		return true
	case len(target.owners) > 0:
		return source.Mentions(target.owners[len(target.owners)-1])
	}
	stem := strings.TrimSuffix(path.Base(home.Path), path.Ext(home.Path))
	if stem == "index" || stem == "__init__" || stem == "mod" || home.Language.FolderIsPackage {
		stem = path.Base(path.Dir(home.Path))
	}
	return word != "main" && len(project.Find(source.Text(), stem)) > 0
}

// looksCalled reports whether a plain word stands as a call, an argument or a decorator.
func looksCalled(use mark, word string) bool {
	before, after := use.source.Text()[max(0, use.offset-80):use.offset], use.source.Text()[use.offset+len(word):]
	if isMethod := len(use.target.owners) > 0 && use.target.name == word; isMethod && !use.source.Language.ImplicitThis &&
		!strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "::") {
		return false
	}
	line := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
	return after != "" && strings.ContainsRune("(<)", rune(after[0])) || strings.HasPrefix(line, "@") && !strings.Contains(line, " ")
}

// looksUsed rules out a name in a string or a sentence, and a class that only serves as a type.
func looksUsed(text string, offset int, word string) bool {
	line, after := text[max(0, offset-200):offset], strings.TrimLeft(text[offset+len(word):], " ")
	line = line[strings.LastIndexByte(line, '\n')+1:]
	if strings.Count(line, `"`)%2 == 1 || strings.Count(line, "`")%2 == 1 {
		return false
	}
	return after == "" || !project.IsWordByte(after[0]) || strings.HasPrefix(after, "as ") || strings.HasPrefix(after, "from ")
}

var wordsBeforeUse = strings.Fields("await return new go defer else yield in of as import default extends and or not if with case throw void to")

// looksDeclared tells a declaration of a name, which follows a type or a keyword, from a use of it.
func looksDeclared(source *project.Source, offset int) bool {
	line := source.Text()[max(0, offset-200):offset]
	line = line[strings.LastIndexByte(line, '\n')+1:]
	words := strings.Fields(line)
	if len(words) == 0 || !strings.HasSuffix(line, " ") {
		return false
	}
	last := words[len(words)-1]
	switch end := last[len(last)-1]; {
	case end == ')':
		return source.Language.Declares != nil && source.Language.Declares(line)
	case end == '>':
		return len(last) > 2 && source.Language.ImplicitThis
	case last == "void":
		return source.Language.ImplicitThis
	default:
		return project.IsWordByte(end) && !slices.Contains(wordsBeforeUse, strings.TrimLeft(last, "([{"))
	}
}
