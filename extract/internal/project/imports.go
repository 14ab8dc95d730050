package project

import (
	"path"
	"slices"
	"strings"

	"mcpcensus/extract/internal/ir"
)

// neverLocal lists imports that mean the library even in a project that has a file of the same name.
var neverLocal = []string{"mcp.", "mcp.types.", "mcp.server.", "mcp.server.*", "fastmcp.*", "json.", "os.", "typing.", "types.", "logging.", "enum."}

// ResolvePython returns the module's file, or its folder if it is a package without an __init__.py, or "".
func (p *Project) ResolvePython(from *Source, name string) string {
	relative := strings.TrimLeft(name, ".")
	subpath := strings.ReplaceAll(relative, ".", "/")
	if dots := len(name) - len(relative); dots > 0 {
		return p.PythonModule(path.Join(from.Path, strings.Repeat("../", dots), subpath))
	}
	if first, _, _ := strings.Cut(name, "."); !p.pythonNames()[first] {
		return ""
	}
	if slices.ContainsFunc(neverLocal, func(pattern string) bool { _, ok := matchStar(pattern, name+"."); return ok }) {
		return ""
	}
	var roots []string
	for _, dir := range ancestors(path.Dir(from.Path)) {
		if p.sources[path.Join(dir, "__init__.py")] == nil || path.Base(dir) == "src" || dir == from.Package.Dir {
			roots = append(roots, dir, path.Join(dir, "src"))
		}
	}
	roots = append(roots, path.Dir(from.Path))
	if !strings.Contains(name, ".") && from.Package.manifest().needs[name] {
		roots = nil
	}
	for _, pkg := range from.Package.used() {
		roots = append(roots, pkg.Dir, path.Join(pkg.Dir, "src"))
	}
	for _, root := range roots {
		if found := p.PythonModule(path.Join(root, subpath)); found != "" && (found != from.Path || strings.Contains(name, ".")) {
			return found
		}
	}
	return ""
}

// PythonModule is ResolvePython for a path without its ending.
func (p *Project) PythonModule(name string) string {
	for _, candidate := range []string{path.Join(name, "__init__.py"), name + ".py"} {
		if p.sources[candidate] != nil {
			return candidate
		}
	}
	for _, file := range p.Tree.Under(name) {
		if strings.HasSuffix(file.Path, ".py") {
			return name
		}
	}
	return ""
}

// ResolveGo returns the folder of an imported package, or "" if it is not in the repository.
func (p *Project) ResolveGo(name string) string {
	for _, pkg := range p.Packages {
		if pkg.Family != ir.Go || pkg.Name() == "" {
			continue
		}
		if rest, ok := strings.CutPrefix(name, pkg.Name()); ok && (rest == "" || rest[0] == '/') {
			if dir := path.Join(pkg.Dir, rest); len(p.folders[dir]) > 0 {
				return dir
			}
		}
	}
	return ""
}

var declaringWords = []string{
	"class", "interface", "record", "enum", "struct", "object", "trait", "type",
	"fun", "fn", "func", "val", "var", "const", "static",
}

// SeemsToDeclare guesses from the bytes alone whether a file of a compiled language declares name, to spare parsing it.
func (s *Source) SeemsToDeclare(name string) bool {
	text := s.Text()
	return slices.ContainsFunc(s.Offsets(name), func(at int) bool {
		line := text[max(0, at-200):at]
		line = line[strings.LastIndexByte(line, '\n')+1:]
		words := strings.Fields(line)
		switch {
		case s.Language == ir.Go && (line == "\t" || strings.HasPrefix(line, "func (") && strings.HasSuffix(line, ") ")):
			return true
		case s.Language == ir.Kotlin && slices.Contains(words, "fun") && !strings.Contains(line, "("):
			return true
		}
		return len(words) > 0 && slices.Contains(declaringWords, words[len(words)-1])
	})
}

// SeemsToExtend guesses from the bytes alone whether a class in the file has name among its bases.
func (s *Source) SeemsToExtend(name string) bool {
	text := s.Text()
	return slices.ContainsFunc(s.Offsets(name), func(at int) bool {
		header := text[max(0, at-600):at]
		header = header[strings.LastIndexAny(header, "{};")+1:]
		return slices.ContainsFunc([]string{"class ", "interface ", "record ", "object "}, func(word string) bool { return strings.Contains(header, word) })
	})
}

// SeemsToDeclareMethod guesses whether the file declares a C# extension method or a Go method of that name.
func (s *Source) SeemsToDeclareMethod(name string) bool {
	if s.Language == ir.Go {
		return s.SeemsToDeclare(name)
	}
	return slices.ContainsFunc(s.Offsets(name), func(at int) bool {
		_, params, _ := strings.Cut(s.Text()[at:min(len(s.Text()), at+len(name)+80)], "(")
		return strings.HasPrefix(strings.TrimSpace(params), "this ")
	})
}
