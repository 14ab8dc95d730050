package judge

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/calls"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
)

// This file judges the calls that no rule covers.

// HTTPMethods are the methods that a request is known by.
var HTTPMethods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"}

// ByArguments records a call whose arguments are plainly a request or a statement, and reports whether they are.
func (j *Judge) ByArguments(one calls.Callee, call *interp.Call) bool {
	if at := slices.IndexFunc(call.Args, j.namesHTTPMethod); at >= 0 && at < 2 && !j.rows.Data[one.Name] && (calls.IsAwaited(call.At) || j.words.Roles.Lookups.HasAny(one.Name) || strings.Contains(one.Name, "etch")) {
		options := strconv.Itoa(at)
		j.Act(&table.Rule{Kind: "http", Places: map[string][]string{
			"reaches": {action.Network}, "method": {options + ".method"}, "url": {options + ".url", options + ".path", "0"}, "body": {options + ".body", options + ".data"},
		}}, one, call)
		return true
	}
	first := j.Spellings(call.Arg(0, "query", "sql", "path", "url", "endpoint"))
	if len(first) == 0 || len(first) == 1 && len(first[0]) == 1 && first[0] != "/" && !strings.Contains(strings.ToUpper(one.Name), "POST") {
		return false
	}
	isPath := slices.ContainsFunc(first, func(text string) bool {
		return strings.HasPrefix(text, "/") || strings.Contains(text, "://") || strings.HasPrefix(text, term.Hole+"/")
	})
	verb := strings.TrimSuffix(strings.ToUpper(strings.TrimLeft(one.Name, "_")), "ASYNC")
	rule := &table.Rule{Kind: "http", Places: map[string][]string{"reaches": {action.Network}}}
	switch {
	case slices.Contains(HTTPMethods, verb) && (isPath || verb == "POST"):
		rule.Word, rule.Places["url"], rule.Places["body"] = verb, []string{"0", "path", "url", "endpoint"}, []string{"1", "json", "data", "body"}
	case len(call.Args) > 1 && !j.rows.Data[one.Name] && !slices.ContainsFunc(first, func(text string) bool { return !slices.Contains(HTTPMethods, strings.ToUpper(text)) }):
		rule.Places["method"], rule.Places["url"], rule.Places["body"] = []string{"0"}, []string{"1"}, []string{"2", "json", "data"}
	default:
		judged, isStatement := action.Statement(first[0], false)
		if effect, _ := j.words.Judge(one.Name); !isStatement || j.rows.Data[one.Name] && !calls.IsAwaited(call.At) || effect == table.Nothing {
			return false
		}
		rule = &table.Rule{Kind: "sql", Places: map[string][]string{"text": {"0", "query", "sql"}, "reaches": {action.Database}}}
		if judged.Reach == action.Network {
			rule.Kind, rule.Places["reaches"] = "graphql", []string{action.Network}
		}
	}
	if one.Library != nil && one.Library.Reaches != "" {
		rule.Places["reaches"] = []string{one.Library.Reaches}
	}
	j.Act(rule, one, call)
	return true
}

// namesHTTPMethod reports whether a value is a record of options such as { method: "POST" }.
func (j *Judge) namesHTTPMethod(v heap.Value) bool {
	options, ok := v.(*heap.Object)
	return ok && options.Slot("method") != nil && slices.Contains(HTTPMethods, heap.Text(options.Slot("method").Held))
}

// ByName takes the name of a library's function for what it does.
func (j *Judge) ByName(one calls.Callee, call *interp.Call) {
	if j.ByArguments(one, call) {
		return
	}
	name := j.CommandName(one, call)
	isRemote := j.IsRemote(one, call)
	if name == one.Name && j.OnlyPrepares(one, call, isRemote) {
		return
	}
	effect, _ := j.words.Judge(name)
	done := action.Action{Reach: action.Library, Effect: max(effect, table.Read), Detail: calls.Label(one), ByName: true}
	if name != one.Name && name != one.Owner {
		done.Detail += " " + name
	}
	if one.Library != nil {
		done.Reach, done.Incidental = cmp.Or(one.Library.Reaches, done.Reach), one.Library.Incidental
	} else if isRemote {
		done.Reach = action.Network
	}
	switch words := table.Split(name); {
	case j.words.Roles.Reporting[heap.Fold(one.Owner)] && len(words) > 0 && words[0] == "log":
		done.Incidental = action.Log
	case effect == table.Unknown && !isRemote && !calls.IsAwaited(call.At) && calls.IsUsed(call.At):
		done.Effect = table.Read // a function of no client, called for its value
	case done.Effect > table.Unknown && !isRemote, done.Effect == table.Read && (j.MayDoMore(name, call) || isRemote && j.mayAct(name, call)):
		done.Effect = table.Unknown
	case done.Effect > table.Read && len(words) > 0 && j.words.Roles.Session[words[0]] && j.words.Roles.Credential.HasAny(name+" "+one.Owner):
		done.Incidental = action.Credentials
	case done.Effect > table.Unknown && j.mayOnlyAsk(name, one, call, done.Effect):
		done.Effect = table.Unknown
	}
	j.Results[call.At] = false
	j.recordCall(done, one, call)
}

// mayAct reports whether a name that reads could be an order, as in completeTask, or could run the caller's code.
func (j *Judge) mayAct(name string, call *interp.Call) bool {
	return j.words.Roles.Acts.Opens(name) && (len(table.Split(name)) > 1 || calls.IsStatement(call.At)) || strings.HasPrefix(name, "evaluate") && j.isGiven(call)
}

// mayOnlyAsk reports whether a name that writes is too weak to show it: it may name a record, sends a message that may be any, makes only an answer,
// or is far from the handler and given nothing of the caller's.
func (j *Judge) mayOnlyAsk(name string, one calls.Callee, call *interp.Call, effect table.Effect) bool {
	words, roles := table.Split(name), j.words.Roles
	switch {
	case roles.Records[words[0]] && !calls.IsStatement(call.At) && isNounPhrase(j.words, words):
		return true
	case (len(words) == 1 || words[0] == "send" && words[1] != "message") && (roles.Channels.Ends(calls.ReceiverName(call.At)) || roles.Channels.Ends(one.Owner)):
		return true
	case len(words) == 2 && words[0] == "send" && (words[1] == "request" || words[1] == "notification" && strings.Contains(calls.Label(one), "rpc")):
		return true
	case roles.Launches[words[0]] && (roles.Answers.Ends(name) || len(words) > 2 && words[1] == "read"):
		return true
	case len(words) == 2 && words[0] == "execute" && slices.Contains([]string{"statement", "query", "sql", "graphql", "gql", "cypher"}, words[1]):
		return true // its text would have said, had it been seen
	case words[0] == "set" && len(words) > 1 && calls.IsStatement(call.At) && !calls.IsAwaited(call.At) && j.isMakingClient():
		return true
	case roles.Setters[words[0]] && len(words) > 1 && !calls.IsAwaited(call.At) && (roles.Shapes.Ends(name) || j.m.Unit.Family.CallGivesThis && calls.IsStatement(call.At)):
		return true // in JavaScript, what is not waited for most often stays in the program
	}
	return (effect < table.Destroy || words[0] == "set") && len(j.Chain(call.At)) > maxJobDepth && !j.isGiven(call) && len(j.Terms.Parameters(call.This)) == 0
}

// isMakingClient reports whether the current helper is named like build_client.
func (j *Judge) isMakingClient() bool {
	if j.HelperDepth() == 0 {
		return false
	}
	frame := j.m.Frame()
	words := table.Split(frame.Func.Node.Func.Name)
	return len(words) > 1 && j.words.Roles.Makes[words[0]] && slices.Contains(words, "client") && !calls.IsStatement(frame.Call.At)
}

func isNounPhrase(vocabulary *table.Vocabulary, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { _, isVerb := table.Find(vocabulary.Verbs, word); return isVerb })
}

// maxJobDepth is the longest chain of calls in which a call without input is still likely to be the tool's own job.
const maxJobDepth = 4
