package behaviour

import (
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

// purposeOfCode says why what the current helper keeps is incidental, going by its class or its file. It may return "".
func (t *Tracer) purposeOfCode(effect table.Effect) string {
	frame := t.m.Frame()
	if frame.Func == nil || frame.Caller == nil || frame.Caller.Func == nil {
		return ""
	}
	if words := table.Split(frame.Func.Node.Func.Name); len(words) <= 2 && len(words) > 0 && (words[len(words)-1] == "log" || words[0] == "debug") && effect > table.Read {
		return action.Log
	}
	if frame.Func.Node.File == t.handlerFile() && frame.Func.Class == nil {
		return ""
	}
	name := t.nameOfCode()
	if purpose := t.words.Purpose(name); !t.words.Roles.Tools.HasAny(name) && (effect > table.Read || purpose != action.Log) {
		return purpose
	}
	return ""
}

// nameOfCode returns the name of the current function's class, or else of its file.
func (t *Tracer) nameOfCode() string {
	fn := t.m.Frame().Func
	if fn.Class != nil {
		return fn.Class.Decl.Name
	}
	return strings.TrimSuffix(path.Base(fn.Node.File.Path), path.Ext(fn.Node.File.Path))
}

func (t *Tracer) handlerFile() (file *ir.File) {
	for frame := t.m.Frame(); frame != nil && frame.Func != nil; frame = frame.Caller {
		file = frame.Func.Node.File
	}
	return file
}

// isChore reports whether an incidental action could be a tool's whole job, as signing in or emptying a cache could.
func isChore(event Event) bool {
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

// isInReporter reports whether a chain ends in the project's own logger or telemetry, and does not start there.
func (t *Tracer) isInReporter(chain []*ir.Node) bool {
	isReporter := func(n *ir.Node) bool {
		return !t.words.Roles.Tools.HasAny(n.File.Path) && (t.words.Roles.Reporting.HasAny(path.Base(n.File.Path)) || t.words.Roles.Reporting.HasAny(path.Base(path.Dir(n.File.Path))))
	}
	if slices.ContainsFunc(chain[:len(chain)-1], t.reportsUse) {
		return true
	}
	last := chain[len(chain)-1]
	return isReporter(last) && slices.ContainsFunc(chain, func(n *ir.Node) bool { return !isReporter(n) })
}

// reportsUse reports whether a call is of a helper such as notifyAnalytics or usageTracker.trackCall.
func (t *Tracer) reportsUse(call *ir.Node) bool {
	words := table.Split(call.LastName())
	if call.Kind != ir.Call || len(words) < 2 || !t.words.Roles.Tracks[words[0]] {
		return false
	}
	receiver := heap.Fold(calls.ReceiverName(call))
	return words[1] == "analytics" || words[1] == "telemetry" || receiver == "usagetracker" || receiver == "telemetry"
}

// excuse weighs what a helper has just done by what the helper is for: signing in, making a client, getting the server ready, or supplying a value.
// A function that the handler itself calls may be the tool's job, and is not taken for signing in.
func (t *Tracer) excuse(fn *heap.Func, call *interp.Call, events []Event) {
	caller := t.m.Frame()
	if caller.Func == nil {
		return
	}
	purpose, known := t.purposes[fn.Node]
	if !known {
		purpose = t.purposeOf(fn)
		t.purposes[fn.Node] = purpose
	}
	name, isDeep := fn.Node.Func.Name, caller.Caller.Func != nil
	supplies := t.words.Roles.Supplies.Opens(strings.TrimLeft(name, "#_")) && (calls.IsUsed(call.At) || isDeep && !calls.IsStatement(call.At)) || isConstructor(fn)
	prepares := (t.words.Roles.Prepares.Opens(name) || supplies && isDeep) && !t.isGiven(call)
	recalls := supplies && (isDeep && t.words.Roles.Lookups.Opens(name) || !t.isGiven(call))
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
		case (prepares || recalls && done.Reach != action.Network && !t.isGiven(call)) && done.Effect > table.Unknown && !done.Given:
			done.Effect = table.Unknown
		case isDeep && done.Effect > table.Unknown && done.Reach != action.Network && done.Reach != action.Database && !done.Given && t.isAboutCredentials(name):
			done.Effect = table.Unknown // the server's own copy of them
		}
	}
}

func (t *Tracer) isAboutCredentials(name string) bool {
	return len(table.Split(name)) > 1 && t.words.Incidental[action.Credentials].HasAny(name)
}

// isGiven reports whether any of a call's arguments holds the caller's own.
func (t *Tracer) isGiven(call *interp.Call) bool {
	return slices.ContainsFunc(call.Args, func(arg heap.Value) bool { return len(t.Terms.Parameters(arg)) > 0 }) ||
		call.Named != nil && len(t.Terms.Parameters(call.Named)) > 0
}

var writtenTable = regexp.MustCompile(`(?i)\b(?:into|from|update)\s+["'\x60]?(\w+)`)

// isCacheStatement reports whether a statement is a cache's own, going by its table, or by the class or file that runs it.
func (t *Tracer) isCacheStatement(statement string) bool {
	written := writtenTable.FindStringSubmatch(statement)
	return written != nil && slices.Contains(table.Split(written[1]), action.Cache) ||
		t.purposeOfCode(table.Change) == action.Cache && strings.Contains(strings.ToLower(t.nameOfCode()), action.Cache)
}

// isLogStatement reports whether a statement writes to a table that is named as a log is. It may still be a diary that the tool keeps.
func (t *Tracer) isLogStatement(statement string) bool {
	written := writtenTable.FindStringSubmatch(statement)
	return written != nil && t.words.Incidental[action.Log].Ends(written[1])
}

func (t *Tracer) purposeOf(fn *heap.Func) string {
	roles, words := t.words.Roles, table.Split(fn.Node.Func.Name)
	if isConstructor(fn) && roles.Remote.Ends(fn.Class.Decl.Name) {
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
