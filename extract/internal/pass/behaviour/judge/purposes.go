package judge

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/calls"
	"mcpcensus/extract/internal/pass/behaviour/table"
)

// PurposeOfCode says why what the current helper keeps is incidental, going by its class or its file. It may return "".
func (j *Judge) PurposeOfCode(effect table.Effect) string {
	if j.HelperDepth() == 0 {
		return ""
	}
	frame := j.m.Frame()
	if words := table.Split(frame.Func.Node.Func.Name); len(words) <= 2 && len(words) > 0 && (words[len(words)-1] == "log" || words[0] == "debug") && effect > table.Read {
		return action.Log
	}
	if frame.Func.Node.File == j.handlerFile() && frame.Func.Class == nil {
		return ""
	}
	name := j.nameOfCode()
	if purpose := j.words.Purpose(name); !j.words.Roles.Tools.HasAny(name) && (effect > table.Read || purpose != action.Log) {
		return purpose
	}
	return ""
}

// nameOfCode returns the name of the current function's class, or else of its file.
func (j *Judge) nameOfCode() string {
	fn := j.m.Frame().Func
	if fn.Class != nil {
		return fn.Class.Decl.Name
	}
	return strings.TrimSuffix(path.Base(fn.Node.File.Path), path.Ext(fn.Node.File.Path))
}

func (j *Judge) handlerFile() (file *ir.File) {
	for frame := j.m.Frame(); frame != nil && frame.Func != nil; frame = frame.Caller {
		file = frame.Func.Node.File
	}
	return file
}

// IsChore reports whether an incidental action could be a tool's whole job, as signing in or emptying a cache could.
func IsChore(event Event) bool {
	switch event.Incidental {
	case action.Queue:
		return true
	case action.Credentials:
		return event.Effect >= table.Unknown
	case action.Cache, action.Temporary:
		return event.Effect == table.Destroy || event.Reach == action.Database && event.Effect > table.Read || event.Incidental == action.Temporary && event.Given
	case action.Log, action.Startup:
		return (event.Reach == action.Network || event.Reach == action.Process) && !event.ByName && event.Effect >= table.Unknown
	}
	return false
}

// IsInReporter reports whether a chain ends in the project's own logger or telemetry, and does not start there.
func (j *Judge) IsInReporter(chain []*ir.Node) bool {
	isReporter := func(n *ir.Node) bool {
		return !j.words.Roles.Tools.HasAny(n.File.Path) && (j.words.Roles.Reporting.HasAny(path.Base(n.File.Path)) || j.words.Roles.Reporting.HasAny(path.Base(path.Dir(n.File.Path))))
	}
	if slices.ContainsFunc(chain[:len(chain)-1], j.reportsUse) {
		return true
	}
	last := chain[len(chain)-1]
	return isReporter(last) && slices.ContainsFunc(chain, func(n *ir.Node) bool { return !isReporter(n) })
}

// reportsUse reports whether a call is of a helper such as notifyAnalytics or usageTracker.trackCall.
func (j *Judge) reportsUse(call *ir.Node) bool {
	words := table.Split(call.LastName())
	if call.Kind != ir.Call || len(words) < 2 || !j.words.Roles.Tracks[words[0]] {
		return false
	}
	receiver := heap.Fold(calls.ReceiverName(call))
	return words[1] == "analytics" || words[1] == "telemetry" || receiver == "usagetracker" || receiver == "telemetry"
}

// Excuse weighs what a helper has just done by what the helper is for: signing in, making a client, getting the server ready, or supplying a value.
// A function that the handler itself calls may be the tool's job, and is not taken for signing in.
func (j *Judge) Excuse(fn *heap.Func, call *interp.Call, events []Event) {
	if j.m.Frame().Func == nil {
		return
	}
	purpose, known := j.purposes[fn.Node]
	if !known {
		purpose = j.purposeOf(fn)
		j.purposes[fn.Node] = purpose
	}
	name, isDeep := cmp.Or(fn.Node.Func.Name, call.At.LastName()), j.HelperDepth() > 0
	supplies := j.words.Roles.Supplies.Opens(strings.TrimLeft(name, "#_")) && (calls.IsUsed(call.At) || isDeep && !calls.IsStatement(call.At)) || IsConstructor(fn)
	prepares := (j.words.Roles.Prepares.Opens(name) || supplies && isDeep) && !j.isGiven(call)
	abandons := isDeep && j.words.Roles.Abandons.Opens(strings.TrimLeft(name, "#_")) && j.followsRequest(events) && !j.namesTarget(call)
	recalls := supplies && (isDeep && j.words.Roles.Lookups.Opens(name) || !j.isGiven(call))
	for i := range events {
		switch done := &events[i].Action; {
		case done.Incidental != "" || done.Effect <= table.Read:
		case (purpose == action.Startup || purpose != "" && isDeep) && (done.Effect < table.Destroy || done.ByName):
			done.Incidental = purpose
		case recalls && done.Reach == action.Memory:
			if done.Effect == table.Keep {
				done.Incidental = action.Cache
			} else {
				done.Effect = table.Unknown
			}
		case abandons && done.Effect > table.Unknown:
			done.Effect = table.Unknown
		case (prepares || recalls && done.Reach != action.Network && !j.isGiven(call)) && done.Effect > table.Unknown && !done.Given:
			done.Effect = table.Unknown
		case isDeep && done.Effect > table.Unknown && done.Reach != action.Network && done.Reach != action.Database && !done.Given && j.isAboutCredentials(name):
			done.Effect = table.Unknown // the server's own copy of them
		}
	}
}

// followsRequest reports whether the handler made a POST before its latest events, and so may have started what they end.
func (j *Judge) followsRequest(latest []Event) bool {
	return slices.ContainsFunc(j.Events[:len(j.Events)-len(latest)], func(event Event) bool { return strings.HasPrefix(event.Detail, "POST ") && event.Incidental == "" })
}

func (j *Judge) namesTarget(call *interp.Call) bool {
	return j.HoldsInput(call.Arg(0)) && !j.HoldsResult(call.Arg(0))
}

func (j *Judge) isAboutCredentials(name string) bool {
	return len(table.Split(name)) > 1 && j.words.Incidental[action.Credentials].HasAny(name)
}

// isGiven reports whether any of a call's arguments holds the caller's own.
func (j *Judge) isGiven(call *interp.Call) bool {
	return slices.ContainsFunc(call.Args, func(arg heap.Value) bool { return len(j.Terms.Parameters(arg)) > 0 }) ||
		call.Named != nil && len(j.Terms.Parameters(call.Named)) > 0
}

var writtenTable = regexp.MustCompile(`(?i)\b(?:into|from|update)\s+["'\x60]?(\w+)`)

// isCacheStatement reports whether a statement is a cache's own, going by its table, or by the class or file that runs it.
func (j *Judge) isCacheStatement(statement string) bool {
	written := writtenTable.FindStringSubmatch(statement)
	return written != nil && slices.Contains(table.Split(written[1]), action.Cache) ||
		j.PurposeOfCode(table.Change) == action.Cache && strings.Contains(strings.ToLower(j.nameOfCode()), action.Cache)
}

// isLogStatement reports whether a statement writes to a table that is named as a log is. It may still be a diary that the tool keeps.
func (j *Judge) isLogStatement(statement string) bool {
	written := writtenTable.FindStringSubmatch(statement)
	return written != nil && j.words.Incidental[action.Log].Ends(written[1])
}

// isInIndex reports whether the current method is of a class that keeps an index, which can be made again, and that the handler did not call itself.
func (j *Judge) isInIndex() bool {
	return j.HelperDepth() > 1 && j.m.Frame().Func.Class != nil && strings.HasSuffix(j.nameOfCode(), "Index")
}

func (j *Judge) purposeOf(fn *heap.Func) string {
	roles, words := j.words.Roles, table.Split(fn.Node.Func.Name)
	if IsConstructor(fn) && roles.Remote.Ends(fn.Class.Decl.Name) {
		return action.Startup
	}
	if len(words) > 1 && words[0] == "ensure" && roles.Ready[words[len(words)-1]] {
		return action.Startup
	}
	if len(words) > 0 && (roles.Session[words[0]] || roles.Ensures[words[0]]) && roles.Credential[words[len(words)-1]] && words[len(words)-1] != "key" {
		return action.Credentials
	}
	return ""
}
