package judge

import (
	"slices"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/calls"
	"mcpcensus/extract/internal/pass/behaviour/term"
)

// maxOptionsDepth reaches a field of a record among the options, as in {proxy: {host}}.
const maxOptionsDepth = 2

// isAimed reports whether the caller says which machine a call goes to: by one of its options, by one that its client
// was made with, or by what that client connected to.
func (j *Judge) isAimed(one calls.Callee, call *interp.Call) bool {
	roles, options, name := j.words.Roles, append(slices.Clone(call.Args), one.Trail.Root), one.Path
	if call.Named != nil {
		options = append(options, call.Named)
	}
	for _, link := range one.Trail.Links {
		if link.Name != "" {
			name = link.Name
		}
		if link.Op == heap.CallOp && len(link.Parts) > 0 && roles.Dials.Ends(name) && !roles.Embedded.HasAny(one.Path) && j.choosesHost(link.Parts[0]) {
			return true
		}
		if options = append(options, link.Parts...); link.Named != nil {
			options = append(options, link.Named)
		}
	}
	return slices.ContainsFunc(options, func(option heap.Value) bool { return j.holdsAddress(option, false, 0) })
}

// AssignAddress takes an assignment such as url.hostname = name for a request there, since the object keeps no trace of it.
func (j *Judge) AssignAddress(value heap.Value, at *ir.Node) {
	if j.m.OnTrial() && j.words.Roles.Addresses[heap.Fold(at.Text)] && j.holdsAddress(value, true, 0) {
		j.Record(action.HTTP(action.Request{Method: "GET", URL: term.Chosen}), at)
	}
}

func (j *Judge) holdsAddress(v heap.Value, isAddress bool, depth int) bool {
	record, isRecord := v.(*heap.Object)
	if !isRecord {
		return isAddress && j.choosesHost(v)
	}
	return depth < maxOptionsDepth && slices.ContainsFunc(record.Slots(), func(slot *heap.Slot) bool {
		key := heap.Fold(slot.Key)
		return !j.words.Roles.Payloads[key] && j.holdsAddress(slot.Held, isAddress || j.words.Roles.Addresses[key], depth+1)
	})
}

func (j *Judge) choosesHost(v heap.Value) bool {
	if _, isList := v.(*heap.List); isList { // such as a socket's host and port
		return slices.ContainsFunc(slices.Concat(j.CommandWords(v)...), action.ChoosesHost)
	}
	return slices.ContainsFunc(j.Spellings(v), action.ChoosesHost)
}
