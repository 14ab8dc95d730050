package action

import (
	"regexp"
	"slices"
	"strings"

	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
)

// Request is what is known of one HTTP request.
type Request struct {
	Method, URL string
	// Operations holds the texts in its body that may say what it does: a GraphQL document, or a remote procedure's name.
	Operations []string
	// IsCall is set if the body is a remote procedure call.
	IsCall bool
	// Selects is set if it carries nothing of the caller's that could be stored: at most the ids and bounds of what it is about.
	Selects bool
	// Prompts is set if the body names a model and gives it something to answer.
	Prompts bool
	// Guarded is set if the caller's part in it was tested first.
	Guarded bool
}

var address = regexp.MustCompile(`^(?:[a-z]+://([^/?#]*))?([^?#]*)(.*)`)

// ChoosesHost reports whether the caller's text is in an address before its path starts. Straight after a host that
// is not known, it can still name another.
func ChoosesHost(url string) bool {
	parts := address.FindStringSubmatch(strings.TrimSpace(url))
	return strings.Contains(parts[1], term.Chosen) || parts[1] == "" && strings.HasPrefix(strings.TrimLeft(parts[2], term.Hole), term.Chosen)
}

// Aim notes that the caller chooses the address.
func (a *Action) Aim() {
	if !slices.Contains(a.Chooses, "address") {
		a.Chooses = append(slices.Clip(a.Chooses), "address")
	}
}

// HTTP judges a request.
func HTTP(request Request) Action {
	parts := address.FindStringSubmatch(strings.TrimSpace(request.URL))
	host, path, query := parts[1][strings.LastIndexByte(parts[1], '@')+1:], strings.ReplaceAll(parts[2], "//", "/"), parts[3]
	method := strings.ToUpper(request.Method)
	action := Action{Reach: Network, Detail: strings.TrimSpace(method + " " + host + path), Effect: table.Unknown}
	if name, _, _ := strings.Cut(host, ":"); !term.HasHole(name) {
		action.Host = strings.ToLower(name)
	}
	if ChoosesHost(request.URL) {
		action.Aim()
	}
	segments := knownSegments(path)
	switch method {
	case "GET", "HEAD", "OPTIONS", "PROPFIND", "REPORT":
		action.Effect = judgeGet(segments, query)
	case "DELETE":
		action.Effect = table.Destroy
	case "PUT", "PATCH":
		if action.Effect = table.Destroy; lastVerb(segments) == table.Read && !term.HasHole(strings.TrimLeft(path, term.Hole)) {
			if action.Effect = table.Read; table.Words().Roles.Facts.HasAny(segments[len(segments)-1]) || method == "PATCH" {
				action.Effect = table.Unknown
			}
		}
	case "POST":
		action.judgePost(segments, path, request)
	case term.Chosen:
		action.Effect, action.Chooses = chosen(request.Guarded), append(action.Chooses, "method")
	}
	return action
}

var version = regexp.MustCompile(`^v?[\d.]+\w*$`)

// knownSegments returns the parts of a path that may be words.
func knownSegments(path string) []string {
	return slices.DeleteFunc(strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune("/:"+term.Hole+term.Chosen, r) }), func(segment string) bool {
		return version.MatchString(segment) || strings.HasPrefix(segment, "{") || len(table.Split(segment)) == 0
	})
}

// lastVerb is the effect that a path's last segment names, or Nothing.
func lastVerb(segments []string) table.Effect {
	if len(segments) == 0 {
		return table.Nothing
	}
	last := strings.TrimSuffix(segments[len(segments)-1], ".json")
	// In chat.postMessage the verb follows the dot.
	name := last[strings.LastIndexByte(last, '.')+1:]
	effect, isVerb := table.Words().Judge(name)
	if !isVerb && table.Words().Roles.Lookups[strings.TrimSuffix(last, "."+name)] {
		return table.Read // as in search.messages
	} else if !isVerb {
		return table.Nothing
	}
	// As in search-replace.
	if effect <= table.Read && slices.ContainsFunc(table.Split(name), func(word string) bool {
		later, _ := table.Find(table.Words().Verbs, word)
		return later == table.Destroy
	}) {
		return table.Unknown
	}
	return max(effect, table.Read)
}

var actionInQuery = regexp.MustCompile(`(?i)[?&](?:action|cmd|op|method)=(\w+)`)

// judgeGet trusts the method, unless the address itself is an order.
func judgeGet(segments []string, query string) table.Effect {
	if order := actionInQuery.FindStringSubmatch(query); order != nil {
		segments = append(segments, order[1])
	}
	if len(segments) > 0 {
		words := table.Split(segments[len(segments)-1])
		if effect, _ := table.Find(table.Words().Verbs, words[0]); (effect == table.Create || effect == table.Destroy) && !table.Words().Roles.Facts[words[len(words)-1]] {
			return table.Unknown
		}
	}
	return table.Read
}

var tokenEndpoint = regexp.MustCompile(`(?i)(oauth\w*|openid-connect|auth|connect)/(.*/)?(\w+_)?token/?$|(^|[/\x00])(token|login|authenticate|refresh|access_tokens?)/?$`)

// judgePost looks for what a POST does in its body, and then in its path, since many only search or compute.
func (a *Action) judgePost(segments []string, path string, request Request) {
	if tokenEndpoint.MatchString(path) {
		a.Effect, a.Incidental = table.Create, Credentials
		return
	}
	if a.judgeRemoteCommand(segments, request) || a.judgeOperations(request, request.IsCall || len(segments) == 0 || isOneEndpoint(segments[len(segments)-1]) || isGateway(segments, request)) || len(segments) == 0 {
		return
	}
	last, roles := strings.TrimSuffix(segments[len(segments)-1], ".json"), table.Words().Roles
	words := table.Split(last)
	if len(words) == 0 {
		return
	}
	noun, endsOpen := words[len(words)-1], strings.HasSuffix(path, "/"+term.Chosen) || strings.HasSuffix(path, "/"+term.Hole)
	before := table.Nothing
	if len(segments) > 1 && strings.Contains(path, segments[len(segments)-2]+"/"+last) {
		before = lastVerb(segments[:len(segments)-1])
	}
	afterRead := before == table.Read && !isRecordName(segments[len(segments)-2]) && !roles.Facts[segments[len(segments)-2]]
	ofOne := strings.Contains(path, term.Chosen+"/"+last) || strings.Contains(path, "}/"+last)
	ofKind := len(segments) > 1 && !isOneEndpoint(segments[len(segments)-2])
	switch verb := lastVerb(segments); {
	case (roles.Reports[noun] || verb != table.Read && slices.ContainsFunc(segments, roles.Reporting.Opens) && noun == "events") && !strings.Contains(path, term.Chosen):
		a.Effect, a.Incidental = table.Create, Log
	case request.Prompts && roles.Prompted[noun]:
		a.Effect = table.Read
	case afterRead && roles.Lookups[segments[len(segments)-2]] && (roles.Launches[last] || last == "execute"):
	case roles.Acts[words[0]] && ofOne:
		a.Effect = table.Change
	case isOneEndpoint(last), roles.Reports[noun], verb == table.Read && (isRecordName(last) || roles.Acts[words[0]] && !request.Selects && (len(words) > 1 || ofKind)):
	case roles.Settable[strings.ToLower(last)] && !afterRead:
	case verb == table.Read && roles.Facts[noun] && !roles.Lookups.HasAny(last) && !request.Selects: // it may be setting that fact
	case verb == table.Read && noun == "list" && len(words) > 1 && !roles.Lookups.Opens(last) && !strings.Contains(last, ".") && !request.Selects: // or adding to that list
	case verb != table.Nothing && verb != table.Unknown:
		a.Effect = verb
	case afterRead:
		a.Effect = table.Read
	case verb == table.Nothing && before >= table.Unknown && !isRecordName(segments[len(segments)-2]):
		a.Effect = before // as in delete/email, or generate/email
	case verb == table.Nothing && (request.Selects || strings.Contains(last, ".")): // many services read by POST
	case verb == table.Nothing && (slices.Contains(segments, "analytics") || slices.ContainsFunc(segments, roles.Reporting.Opens)): // a report, or a question about them
	case roles.Answers[strings.TrimSuffix(noun, "s")], verb == table.Unknown && roles.Facts[noun]:
	case endsOpen && strings.HasSuffix(noun, "s"), roles.Settings[noun], verb == table.Unknown && words[0] == "change":
		a.Effect, a.ByNoun = table.Change, verb == table.Nothing // to one thing that exists
	case !endsOpen && (roles.Things[noun] || strings.HasSuffix(noun, "s") && !strings.HasSuffix(noun, "ss")):
		a.Effect, a.ByNoun = table.Create, true
	}
}

// judgeRemoteCommand reports whether a request runs a command line that the source spells out, and so does what that line does.
func (a *Action) judgeRemoteCommand(segments []string, request Request) bool {
	if len(segments) == 0 || !strings.HasPrefix(segments[len(segments)-1], "exec") || len(request.Operations) != 1 || term.HasHole(request.Operations[0]) {
		return false
	}
	command := Shell(request.Operations[0], Command{})
	if command.Effect == table.Unknown {
		return false
	}
	a.Effect, a.Detail = command.Effect, a.Detail+" "+command.Detail
	return true
}

// isRecordName reports whether a word that reads as a function's name is, at the end of a path, a thing that can be posted.
func isRecordName(segment string) bool {
	_, isNoun := table.Find(table.Words().Nouns, table.Split(segment)[0])
	_, isVerb := table.Find(table.Words().Verbs, table.Split(segment)[0])
	return isNoun && !isVerb
}

// isGateway reports whether a request only asks for something to be run, which its body names.
func isGateway(segments []string, request Request) bool {
	return slices.Contains([]string{"execute", "invoke", "call"}, segments[len(segments)-1]) && !slices.ContainsFunc(request.Operations, term.HasHole)
}

func isOneEndpoint(segment string) bool {
	return slices.Contains([]string{"api", "graphql", "gql", "rpc", "jsonrpc", "mcp", "sql", "cypher"}, strings.ToLower(segment))
}

// judgeOperations reports whether the body says what the request does. A bare name counts only at an endpoint for everything.
func (a *Action) judgeOperations(request Request, byName bool) (found bool) {
	effect := table.Read
	for _, operation := range request.Operations {
		judged, isStatement := Statement(operation, request.Guarded)
		switch named, isVerb := table.Words().Judge(operation); {
		case isStatement:
			a.Detail += " " + judged.Detail
		case !byName:
			continue
		case operation == term.Chosen:
			judged = Action{Effect: chosen(request.Guarded), Chooses: []string{"query"}}
		case table.Words().Roles.Procedures[operation]:
			judged.Effect, a.Detail = table.Read, a.Detail+" "+operation
		case isVerb && len(operation) < maxName:
			judged.Effect, a.Detail, a.ByName = named, a.Detail+" "+operation, true
		}
		effect, a.Chooses, found = max(effect, judged.Effect), append(a.Chooses, judged.Chooses...), true
	}
	if found {
		a.Effect = effect
	}
	return found
}

// maxName is longer than the name of any procedure or command, and shorter than a sentence.
const maxName = 48
