package judge

import (
	"cmp"
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/calls"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
)

// Pass models the calls that give back what they are given, or that call it.
func (j *Judge) Pass(rule *table.Rule, call *interp.Call) heap.Value {
	value := cmp.Or(j.Part(rule, "value", call), call.Arg(0))
	switch rule.Kind {
	case "supplies":
		return j.handler.Supplied(call)
	case "checked":
		result := j.m.Record(call.At, "data", value)
		result.Open = (&heap.Unknown{At: call.At}).With(heap.Term{Op: heap.DerivedOp})
		return result
	case "calls":
		at := slices.IndexFunc(call.Args, func(arg heap.Value) bool { return arg == value })
		forwarded := call.With(call.Args[at+1:]...)
		if forwarded.Named = call.Named; rule.Places["args"] != nil {
			forwarded = call.With(heap.Values(j.m.Items(j.Part(rule, "args", call), call.At))...)
		}
		return j.m.Call(value, forwarded)
	}
	return value
}

// Act records what a call with a rule does.
func (j *Judge) Act(rule *table.Rule, one calls.Callee, call *interp.Call) {
	if rule.Places["builds"] != nil {
		j.build(rule, one, call)
		return
	}
	reach := j.rows.AnyValue.Reaches
	if one.Library != nil {
		reach = cmp.Or(one.Library.Reaches, reach)
	}
	if rule.Places["reaches"] != nil {
		reach = rule.Places["reaches"][0]
	}
	var actions []action.Action
	if rule.Word == "given" && len(call.Args) == 0 && j.Part(rule, "path", call) == nil || reach == "files" && lacksPath(rule, call) || rule.Word == "signal" && call.Arg(1) == heap.Value(heap.Num(0)) {
		return
	}
	switch rule.Kind {
	case "nothing":
		return
	case "sends":
		j.Sent = append(j.Sent, j.Event(action.Action{Reach: action.Network, Effect: table.Unknown, Detail: term.Hole}, call.At))
	case "http":
		actions = j.requests(rule, one, call)
	case "sql", "graphql":
		actions = j.statements(rule, call, reach)
	case "run":
		actions = j.commands(rule, call)
	case "evaluate":
		actions = []action.Action{j.evaluation(rule, one, call, reach)}
	default:
		if reach == "files" && j.isStream(j.Part(rule, "path", call)) {
			return
		}
		if actions = []action.Action{{Reach: reach, Detail: calls.Label(one)}}; reach == "files" {
			actions[0] = j.fileAction(rule, one, call)
		} else {
			actions[0].Effect, _ = table.EffectNamed(rule.Kind)
		}
		if rule.Word == "expiring" && j.HoldsResult(call.Rest(0)) {
			actions[0].Incidental = action.Cache
		}
		if rule.Word == "own" {
			actions[0].Incidental = action.Temporary
		}
	}
	j.Results[call.At] = reach == "files" || rule.Kind == "run" || rule.Kind == "sends" || rule.Kind == "http"
	for _, done := range actions {
		if rule.Places["address"] != nil && j.choosesHost(j.Part(rule, "address", call)) {
			done.Aim()
		}
		if one.Library != nil {
			done.Incidental = cmp.Or(done.Incidental, one.Library.Incidental)
		}
		j.recordCall(done, one, call)
	}
}

// lacksPath reports whether a call has no argument where its rule needs a path, and so is of a namesake, as in environ.copy().
func lacksPath(rule *table.Rule, call *interp.Call) bool {
	return rule.Kind == "write" && len(call.Args) == 0 && call.Named == nil && slices.Equal(rule.Places["path"], []string{"1"})
}

func (j *Judge) statements(rule *table.Rule, call *interp.Call, reach string) (actions []action.Action) {
	text := j.Part(rule, "text", call)
	// A struct that stands for a mutation is named for it in its first field.
	if class := heap.ClassOf(j.Part(rule, "body", call)); rule.Word == "mutation" {
		if text = (heap.Str{Text: "mutation {"}); class != nil && len(class.Fields) > 0 {
			text = heap.Str{Text: "mutation {" + class.Fields[0].Name}
		}
	}
	if text == nil {
		return nil // it runs what was prepared before
	}
	judge := action.SQL
	if rule.Kind == "graphql" {
		judge = action.GraphQL
	}
	// A query builder's own calls say what it does.
	if built := j.builtStatement(text); built != "" {
		text = heap.Str{Text: built}
	}
	for _, spelling := range j.Spellings(text) {
		done := judge(spelling, j.handler.IsGuarded(text) || j.isOpenedToRead(call.This))
		if done.Reach = cmp.Or(reach, done.Reach); done.Reach == action.Database && done.Effect > table.Read && done.Chooses == nil && j.isCacheStatement(spelling) {
			done.Incidental = action.Cache
		} else if done.Reach == action.Database && (done.Effect == table.Create && j.isLogStatement(spelling) || done.Effect > table.Unknown && done.Chooses == nil && j.isInIndex()) {
			done.Effect = table.Unknown
		}
		actions = append(actions, done)
	}
	return actions
}

// isOpenedToRead reports whether a connection was made with an option, or an address, that forbids writing.
func (j *Judge) isOpenedToRead(connection heap.Value) bool {
	return term.Holds(connection, func(part heap.Value) bool {
		if options, ok := part.(*heap.Object); ok && options.FoldedSlot("readonly") != nil {
			return j.m.Truth(options.FoldedSlot("readonly").Held) != heap.No
		}
		return strings.Contains(heap.Text(part), "mode=ro")
	})
}

func (j *Judge) builtStatement(text heap.Value) string {
	for _, one := range j.Callees(text, "") {
		names := append([]string{one.Path[strings.LastIndexByte(one.Path, '.')+1:]}, one.Trail.Names()...)
		for _, name := range names {
			if verb := strings.ToUpper(name); one.Path != "" && slices.Contains([]string{"SELECT", "INSERT", "UPDATE", "DELETE"}, verb) {
				return verb
			}
		}
	}
	return ""
}

func (j *Judge) evaluation(rule *table.Rule, one calls.Callee, call *interp.Call, reach string) action.Action {
	done := action.Action{Reach: reach, Effect: table.Unknown, Detail: calls.Label(one)}
	if code := j.Part(rule, "text", call); len(j.Terms.Parameters(code)) > 0 || heap.IsCallable(code) && j.evaluatesArgument(code, call) {
		done.Reach, done.Chooses = action.Process, []string{"command"}
		if !j.handler.IsGuarded(code) && (heap.IsCallable(code) || slices.ContainsFunc(j.Spellings(code), func(text string) bool { return len(text) < maxWrapping })) {
			done.Effect = table.Destroy
		}
	}
	return done
}

// maxWrapping is how much code may stand around the caller's text for that text still to be the program, and not its data.
const maxWrapping = 60

func (j *Judge) evaluatesArgument(code heap.Value, call *interp.Call) bool {
	fn, ok := code.(*heap.Func)
	return ok && strings.Contains(fn.Node.Source(), "eval(") && len(j.Terms.Parameters(call.Rest(1))) > 0
}

func (j *Judge) commands(rule *table.Rule, call *interp.Call) (actions []action.Action) {
	program, arguments := j.Part(rule, "program", call), j.Part(rule, "args", call)
	given := action.Command{Guarded: j.handler.IsGuarded(program) || j.handler.IsGuarded(arguments)}
	given.Operands = !slices.ContainsFunc(j.Terms.Parameters(j.m.NewList(program, arguments)), j.words.Roles.Commands.HasAny)
	words := append(j.CommandWords(program), j.CommandWords(arguments)...)
	if _, isList := j.m.Present(program).(*heap.List); len(words) != 1 || isList {
		given.Words = words
		done := action.Run(given)
		if done.Effect > table.Unknown && done.Effect < table.Destroy && j.endsInTemporary(program, arguments) {
			done.Effect = table.Unknown
		}
		return []action.Action{done}
	}
	for _, line := range words[0] {
		if rule.Word == "input" && (line == "" || term.HasHole(line[:1])) {
			continue // data for a program that was judged when it started
		}
		actions = append(actions, action.Shell(line, given))
	}
	return actions
}

// endsInTemporary reports whether a program's last argument, which is most often where it writes, is a temporary path.
func (j *Judge) endsInTemporary(program, arguments heap.Value) bool {
	list, ok := cmp.Or(arguments, program).(*heap.List)
	if !ok || len(list.Items) < 2 {
		return false
	}
	last := len(list.Items) - 1
	return !strings.HasPrefix(heap.Text(list.Items[last-1].Value), "-") && j.isTemporary(list.Items[last].Value)
}
