package judge

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mcpcensus/extract/internal/builtin"
	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/calls"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
	"mcpcensus/extract/internal/sdk"
)

// maxRequests bounds the actions of one call, whose address may have many spellings.
const maxRequests = 24

func (j *Judge) requests(rule *table.Rule, one calls.Callee, call *interp.Call) (actions []action.Action) {
	// Some versions of a client take a context before the method.
	if len(call.At.List) > 2 && call.At.List[0].LastName() == "ctx" && slices.Equal(rule.Places["method"], []string{"0"}) {
		call = call.With(call.Args[1:]...)
	}
	url := j.Part(rule, "url", call)
	method := j.Part(rule, "method", call)
	methods := j.httpMethods(method, cmp.Or(rule.Word, "GET"))
	body := j.Part(rule, "body", call)
	if rule.Word == "BODY" { // a request that has a body is a POST, unless it says otherwise
		if methods = j.httpMethods(method, "GET"); method == nil && body != nil {
			methods = []string{"POST"}
		}
	}
	base := j.baseURL(one)
	operations, isCall := j.operations(body)
	urls := byPath(j.Spellings(url))
	if len(urls) == 0 {
		urls = []string{term.Hole}
	}
	for _, name := range methods {
		prompts := name == "POST" && isPrompt(body)
		for _, address := range urls {
			replacesBase := strings.HasPrefix(address, term.Chosen) // as most clients let a whole address do
			if !strings.Contains(address, "://") && base != "" {
				address = strings.TrimSuffix(base, "/") + "/" + strings.TrimPrefix(address, "/")
			}
			request := action.Request{Method: name, URL: address, Operations: operations, IsCall: isCall, Prompts: prompts, Guarded: j.handler.IsGuarded(method) || j.handler.IsGuarded(body)}
			request.Selects = name == "POST" && j.onlySelects(address, body, call)
			done := action.HTTP(request)
			if replacesBase {
				done.Aim()
			}
			if done.Effect == table.Read && name == "POST" && j.isSpreadFrom(body) && !j.words.Roles.Lookups.HasAny(address) && len(operations) == 0 {
				done.Effect = table.Unknown // the caller's own options may ask for more than the path says
			}
			if len(actions) < maxRequests || done.Effect > table.Read || len(done.Chooses) > 0 {
				actions = append(actions, done)
			}
		}
	}
	return actions
}

// onlySelects reports whether a request holds nothing of the caller's, or has a body that asks for a page, or whose every field picks or bounds something.
func (j *Judge) onlySelects(address string, body heap.Value, call *interp.Call) bool {
	if !strings.Contains(address, term.Chosen) && !j.isGiven(call) && len(j.Terms.Parameters(body)) == 0 && j.m.Unit.Family.Scripted && !holdsOpenRecord(body) {
		return true
	}
	fields, others, pages := 0, false, false
	isOther := func(slot *heap.Slot) bool {
		_, isRecord := slot.Held.(*heap.Object)
		return !j.words.Roles.Selectors.Ends(slot.Key) || isRecord && !strings.Contains(heap.Fold(slot.Key), "filter")
	}
	term.Walk(body, func(part heap.Value) bool {
		record, isRecord := part.(*heap.Object)
		if !isRecord || builtin.IsEncoded(part) {
			return heap.TermOf(part) == nil || !j.IsResult(heap.TermOf(part))
		}
		others = others || record.Open != nil || slices.ContainsFunc(record.Order, isOther)
		pages = pages || slices.ContainsFunc(record.Order, func(slot *heap.Slot) bool { return j.words.Roles.Pagers[heap.Fold(slot.Key)] })
		pages = pages || hasField(record, "query", "filter", "filters", "keyword", "keywords") && !hasField(record, "name", "title", "content", "description")
		fields += len(record.Order)
		return false
	})
	return fields > 0 && !others || pages
}

func hasField(record *heap.Object, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return record.FoldedSlot(name) != nil })
}

// isPrompt reports whether a body names a model, and gives it something to answer.
func isPrompt(body heap.Value) bool {
	return term.Holds(body, func(part heap.Value) bool {
		record, ok := part.(*heap.Object)
		return ok && (hasField(record, "model") && hasField(record, "messages", "prompt", "input") || hasField(record, "contents"))
	})
}

func holdsOpenRecord(v heap.Value) bool {
	return term.Holds(v, func(part heap.Value) bool {
		record, ok := part.(*heap.Object)
		return ok && record.Open != nil
	})
}

// isSpreadFrom reports whether a body holds a record into which the caller's arguments were spread whole.
func (j *Judge) isSpreadFrom(body heap.Value) bool {
	return term.Finds(body, func(part heap.Value) (found, descend bool) {
		if record, ok := part.(*heap.Object); ok && !builtin.IsEncoded(part) {
			return record.Open != nil && len(record.Order) > 0 && slices.Contains(j.Terms.Parameters(record.Open), term.Arguments), false
		}
		return false, heap.TermOf(part) == nil || !j.IsResult(heap.TermOf(part))
	})
}

var origin = regexp.MustCompile(`^(?:[a-z]+://[^/]*|\x00+)`)

// byPath drops the addresses that differ from another only in knowing less of their host, and the empty one.
func byPath(urls []string) []string {
	vagueness := func(url string) int { return strings.Count(origin.FindString(url), term.Hole) }
	return slices.DeleteFunc(slices.Clone(urls), func(url string) bool {
		return url == "" || slices.ContainsFunc(urls, func(other string) bool {
			path := origin.ReplaceAllString(url, "")
			return other != "" && vagueness(other) < vagueness(url) && (path == "" || strings.HasSuffix(other, path)) || path == "" && vagueness(url) > 0 && len(other) > len(url) && other[0] == url[0]
		})
	})
}

// httpMethods returns the methods that a value may name, as text or as a library's constant.
func (j *Judge) httpMethods(v heap.Value, standard string) (methods []string) {
	for _, alt := range heap.Alts(v) {
		names := j.Spellings(alt.Value)
		if symbol, ok := alt.Value.(*heap.External); ok {
			names = []string{strings.TrimPrefix(symbol.Path[strings.LastIndexByte(symbol.Path, '.')+1:], "Method")}
		}
		if len(names) == 0 {
			names = []string{standard}
		}
		// A record of the caller's options that is spread beside a method is not taken to hold another.
		if alt.Off && len(methods) > 0 && isSpread(alt.Value) {
			names = []string{term.Hole}
		}
		methods = append(methods, names...)
	}
	slices.Sort(methods)
	return slices.Compact(methods)
}

func isSpread(v heap.Value) bool {
	unknown, ok := v.(*heap.Unknown)
	return ok && unknown.At != nil && unknown.At.Kind == ir.Spread
}

var baseFields = []string{"baseurl", "prefixurl", "baseaddress", "baseuri"}

// baseURL returns the address that a client was made with, a hole if that is unknown, or "" if it has none.
func (j *Judge) baseURL(one calls.Callee) string {
	holders := []heap.Value{one.Trail.Root}
	for _, link := range one.Trail.Links {
		if holders = append(holders, link.Parts...); link.Named != nil {
			holders = append(holders, link.Named)
		}
	}
	for _, holder := range holders {
		for _, field := range baseFields {
			if record, ok := holder.(*heap.Object); ok && record.FoldedSlot(field) != nil {
				bases := j.Spellings(j.m.Read(record.FoldedSlot(field)))
				if known := slices.IndexFunc(bases, func(base string) bool { return strings.Contains(base, "://") }); known >= 0 {
					return bases[known]
				}
				return cmp.Or(append(bases, term.Hole)...)
			}
		}
	}
	return ""
}

var operationFields = []string{"query", "mutation", "method", "action", "sql", "statement", "command", "operation", "tool", "toolname"}

// operations returns the texts in a request's body that may say what it does, and whether it is a JSON-RPC call.
func (j *Judge) operations(body heap.Value) (texts []string, isCall bool) {
	depth := 0
	term.Walk(body, func(part heap.Value) bool {
		record, isRecord := part.(*heap.Object)
		if call := heap.TermOf(part); !isRecord {
			return call == nil || call.Op != heap.CallOp || !j.IsResult(call)
		}
		for _, field := range operationFields {
			if slot := record.FoldedSlot(field); slot != nil {
				texts = append(texts, j.Spellings(j.m.Read(slot))...)
			}
		}
		depth, isCall = depth+1, isCall || record.FoldedSlot("jsonrpc") != nil
		return texts == nil && depth < 4
	})
	if texts == nil && body != nil {
		texts = slices.DeleteFunc(j.Spellings(body), func(text string) bool { _, is := action.Statement(text, false); return !is })
	}
	return texts, isCall
}

// recordCall records an action, and notes whether it carries the token that the client gave the server.
func (j *Judge) recordCall(done action.Action, one calls.Callee, call *interp.Call) {
	if slices.Contains([]string{action.Network, action.Database, action.Library}, done.Reach) && j.isAimed(one, call) {
		done.Aim()
	}
	done.Given = done.Effect > table.Unknown && (done.Chooses != nil || j.isGiven(call))
	event := j.Event(done, call.At)
	if done.Reach == action.Network && j.SawHeaders && done.Incidental == "" {
		carried := append(slices.Clone(call.Args), one.Trail.Root)
		if call.Named != nil {
			carried = append(carried, call.Named)
		}
		for _, link := range one.Trail.Links {
			if carried = append(carried, link.Parts...); link.Named != nil {
				carried = append(carried, link.Named)
			}
		}
		event.PassesToken = term.Holds(j.m.NewList(carried...), j.isClientsToken)
	}
	j.Events = append(j.Events, event)
}

// isClientsToken reports whether a value is the bearer token of the request that the server is answering.
func (j *Judge) isClientsToken(v heap.Value) bool {
	last := heap.TermOf(v)
	if last == nil || last.Op != heap.MemberOp && last.Op != heap.CallOp {
		return false
	}
	key := heap.Fold(last.Name)
	if last.Op == heap.CallOp && len(last.Parts) > 0 {
		key = heap.Fold(heap.Text(last.Parts[0]))
	}
	if key != "token" && key != "authorization" {
		return false
	}
	return slices.ContainsFunc(j.Terms.Trails(last.Of), func(trail term.Trail) bool {
		names := trail.Names()
		if symbol, ok := trail.Root.(*heap.External); ok && strings.Contains(symbol.Path, "mcp") {
			names = append(names, symbol.Path)
		} else if trail.Source() == "" || trail.Source() == term.State || trail.IsCallers() && trail.Source() != term.Arguments {
			return false
		}
		way := heap.Fold(strings.Join(names, " "))
		if key == "token" {
			return strings.Contains(way, "authinfo") || strings.Contains(way, "getaccesstoken")
		}
		return strings.Contains(way, "header") && (!trail.IsCallers() || strings.Contains(way, "request") || names[0] == "Header" || names[0] == "Extra")
	})
}

// NoteHeaders is told of each name that a handler uses, to spare looking for a token where none was read.
func (j *Judge) NoteHeaders(name string) {
	j.SawHeaders = j.SawHeaders || sdk.ContainsAny(name, []string{"uthInfo", "eader", "access_token"})
}
