package judge

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/calls"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
	"mcpcensus/extract/internal/sdk"
	"mcpcensus/extract/internal/source/project"
)

// fileAction judges a call that reads or writes files.
func (j *Judge) fileAction(rule *table.Rule, one calls.Callee, call *interp.Call) action.Action {
	place := j.Part(rule, "path", call)
	if place == nil && one.IsMethod && rule.Kind == "destroy" {
		place = call.This // a path that the library made
	}
	done := action.Action{Reach: action.FilesWrite}
	effect, isPlain := table.EffectNamed(rule.Kind)
	replaces := rule.Kind == "write"
	if rule.Kind == "open" {
		effect, replaces = j.openEffect(j.Part(rule, "mode", call))
	}
	paths := j.Spellings(place)
	if len(j.Terms.Parameters(place)) > 0 {
		done.Chooses = []string{"path"}
	}
	if done.Effect = effect; replaces || !isPlain && rule.Kind != "open" {
		// A file that the caller names may be any file. The server's own may be new, or may keep all that it held.
		switch done.Effect = table.Change; {
		case slices.ContainsFunc(paths, isWhollyChosen):
			done.Effect = table.Destroy
		case term.Holds(place, j.IsUnique), done.Chooses != nil && j.wasLookedFor(paths):
			done.Effect = table.Create
		}
	}
	if done.Effect == table.Read {
		done.Reach = action.FilesRead
	}
	shown := term.Hole
	if len(paths) > 0 {
		shown = strings.TrimPrefix(paths[0], project.Absolute(".")+"/")
	}
	done.Detail = strings.TrimPrefix(one.Name+" "+shown, "() ")
	done.Incidental = cmp.Or(j.filePurpose(place, paths, done), j.purposeOfPathName(pathName(rule, call, place), paths, done))
	// A file of the server's own that holds nothing of the caller's, or from outside, may be only the server's set-up.
	if content := call.Rest(0); done.Effect == table.Change && rule.Kind == "write" && len(call.Args) > 1 && len(j.Terms.Parameters(content)) == 0 && !j.HoldsResult(content) {
		done.Effect = table.Unknown
	}
	if done.Effect == table.Change && done.Chooses == nil && j.words.Roles.Derived.HasAny(path.Base(shown)) {
		done.Effect = table.Unknown
	}
	if strings.HasPrefix(one.Name, "chmod") && done.Chooses == nil {
		done.Effect = table.Unknown // most often of a program that is about to be run
	}
	// What is appended with the time of day to a file of the server's own is a log.
	if done.Effect == table.Create && rule.Kind == "create" && done.Chooses == nil && len(call.Args) > 1 && j.StartsWithTime(call.Arg(1)) {
		done.Incidental = cmp.Or(done.Incidental, action.Log)
	}
	if rule.Word == "folder" && (done.Chooses == nil || !slices.ContainsFunc(paths, isNamedByCaller)) {
		done.Incidental = cmp.Or(done.Incidental, action.Startup)
	}
	return done
}

// isStream reports whether what stands in a path's place is a stream, which was judged where it was opened.
func (j *Judge) isStream(place heap.Value) bool {
	return place != nil && !slices.ContainsFunc(j.Callees(place, ""), func(one calls.Callee) bool {
		return !streamName.MatchString(strings.TrimSuffix(calls.Label(one), ".()"))
	}) || terminal.MatchString(heap.Text(place))
}

var (
	streamName = regexp.MustCompile(`(Stream|Writer|Standard(Input|Output|Error)|System\.(out|err)|(Bytes|String)IO|\.std(out|err)(\.fd)?)$`)
	terminal   = regexp.MustCompile(`^/dev/(tty|null|std(in|out|err))$`)
)

// isWhollyChosen reports whether the caller decides how a path ends.
func isWhollyChosen(path string) bool {
	return strings.HasSuffix(path, term.Chosen) && strings.Trim(path[strings.LastIndexByte(path, '/')+1:], term.Chosen+term.Hole) == ""
}

// isNamedByCaller reports whether a folder is more than a hidden one that the server keeps within the caller's.
func isNamedByCaller(folder string) bool {
	_, below, isHidden := strings.Cut(folder, "/.")
	return !isHidden || strings.Contains(below, term.Chosen)
}

// openEffect reads the mode in which a file is opened, as letters or as a library's flags.
func (j *Judge) openEffect(mode heap.Value) (effect table.Effect, replaces bool) {
	effect = table.Read
	words := j.Spellings(mode)
	if unknown, ok := mode.(*heap.Unknown); ok && unknown.At != nil && strings.Contains(unknown.At.Source(), "O_") {
		words = []string{unknown.At.Source()}
	} else if symbol, ok := mode.(*heap.External); ok {
		words = []string{symbol.Path}
	}
	for _, word := range words {
		has := func(parts ...string) bool { return sdk.ContainsAny(strings.ToLower(word), parts) }
		isLetters := len(word) <= 4
		switch {
		case term.HasHole(word):
			effect = max(effect, table.Unknown)
		case isLetters && has("a", "x"), has("append", "excl", "createnew"):
			effect = max(effect, table.Create)
		case isLetters && has("w", "+"), has("wronly", "rdwr", "create", "write", "trunc"):
			replaces = true
		}
	}
	return effect, replaces
}

var temporaryName = regexp.MustCompile(`(?i)tmpdir|tempdir|mkdtemp|mkstemp|temporary|tempfile|temppath|createtemp|mkdirtemp|temp_dir|^tmp\b|^/tmp/`)

// filePurpose says why a file is incidental, going by where it is and what it is called. It returns "" if it is not.
func (j *Judge) filePurpose(place heap.Value, paths []string, done action.Action) string {
	if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, term.Chosen) && !j.isTemporary(place) }) {
		return ""
	}
	if j.isTemporary(place) && !slices.Contains(paths, term.Chosen) {
		return action.Temporary
	}
	for _, name := range paths {
		if base := path.Base(name); done.Effect == table.Read && done.Chooses == nil && (base == "package.json" || base == "pyproject.toml" || base == ".env") {
			return action.Startup
		}
		// A file that is written beside its target and then renamed is the job, whatever its ending.
		if purpose := j.words.Purpose(strings.TrimPrefix(name, project.Absolute("."))); purpose != "" && purpose != action.Temporary && (done.Effect > table.Read || purpose != action.Log) {
			if base := path.Base(name); purpose == action.Log && path.Ext(base) == ".json" && !term.HasHole(base) && j.words.Purpose(base) == "" {
				continue // a document that is only kept among the logs
			}
			return purpose
		}
	}
	return j.PurposeOfCode(done.Effect)
}

// pathName returns what the source calls the path that a call acts on, or "".
func pathName(rule *table.Rule, call *interp.Call, place heap.Value) string {
	if place == call.This {
		return calls.ReceiverName(call.At)
	} else if slices.Contains(rule.Places["path"], "0") && len(call.At.List) > 0 {
		return call.At.List[0].LastName()
	}
	return ""
}

// purposeOfPathName goes by the name of a path that cannot be spelt, such as config.logFile.
func (j *Judge) purposeOfPathName(name string, paths []string, done action.Action) string {
	if done.Effect <= table.Read || slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, term.Chosen) }) {
		return ""
	}
	if j.words.Roles.Paths.Ends(name) {
		if purpose := j.words.Purpose(name); purpose == action.Temporary || slices.Contains(table.Split(name), action.Cache) || slices.Contains(table.Split(name), "lock") || purpose == action.Log && done.Effect == table.Create {
			return purpose
		}
	}
	return ""
}

func (j *Judge) isTemporary(place heap.Value) bool {
	if choice, ok := j.m.Present(place).(*heap.Choice); ok {
		return !slices.ContainsFunc(choice.Alts, func(alt heap.Alt) bool { return j.m.Truth(alt.Value) != heap.No && !j.isTemporary(alt.Value) })
	}
	return term.Holds(place, func(part heap.Value) bool {
		switch part := part.(type) {
		case heap.Str:
			return strings.HasPrefix(part.Text, "/tmp/")
		case *heap.External:
			return temporaryName.MatchString(part.Path)
		case *heap.Unknown:
			return part.Term != nil && part.Term.Op == heap.CallOp && temporaryName.MatchString(part.Term.Name)
		}
		return false
	})
}

// wasLookedFor reports whether the handler asked if a file exists, and is writing it under some condition.
func (j *Judge) wasLookedFor(paths []string) bool {
	return len(paths) > 0 && j.m.When != nil && slices.ContainsFunc(j.Events, func(event Event) bool {
		return event.Reach == action.FilesRead && strings.HasPrefix(heap.Fold(event.Detail), "exists") && strings.HasSuffix(event.Detail, " "+paths[0])
	})
}
