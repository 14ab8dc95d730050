package behaviour

import (
	"slices"
	"strings"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/table"
)

// This file weighs each tool's writes by what the server's other tools do.

const (
	// minSharers is how many tools, and half of all, must make a write by the very same way for it to be their dispatcher's.
	minSharers = 5
	// minHabit is how many tools show a habit of the server.
	minHabit = 3
)

// Settle gives the verdicts on all of a server's tools.
func Settle(all []Behaviour) {
	doubtDispatchers(all)
	doubtNotes(all)
	doubtPosts(all)
	for i := range all {
		all[i].weigh()
	}
}

// revise changes each event whose key at least so many tools have. An empty key is never shared.
func revise(all []Behaviour, least int, key func(Event) string, change func(*Event)) {
	sharers, places := map[string]int{}, map[string][]*Event{}
	for _, one := range all {
		own := map[string]bool{}
		for i, event := range one.Events {
			if name := key(event); name != "" && event.Incidental == "" {
				if places[name] = append(places[name], &one.Events[i]); !own[name] {
					own[name], sharers[name] = true, sharers[name]+1
				}
			}
		}
	}
	for name, events := range places {
		for i := 0; i < len(events) && sharers[name] >= least; i++ {
			change(events[i])
		}
	}
}

func doubt(event *Event) { event.Effect = table.Unknown }

func way(chain []*ir.Node, detail string) string {
	var mark fingerprint
	for _, step := range chain {
		mark.identify(step, true)
	}
	return mark.String() + detail
}

// doubtDispatchers discounts a write that most tools make by the very same way, unless the caller aims it. It is incidental if it
// only notes in memory something that is not the caller's.
func doubtDispatchers(all []Behaviour) {
	revise(all, max(minSharers, len(all)/2), func(event Event) string {
		if event.Effect <= table.Unknown && event.Effect != table.Keep || len(event.Chooses) > 0 {
			return ""
		}
		return way(event.Chain, event.Detail)
	}, func(event *Event) {
		if event.Effect == table.Keep {
			event.Incidental = action.Log
		} else {
			doubt(event)
		}
	})
}

// doubtNotes doubts a write to memory that several tools make in one place, and that otherwise only read something outside.
// So it does with a write to a database or a file, far from the handler, by tools that ask a service and are not seen to change it.
func doubtNotes(all []Behaviour) {
	inMemory := func(event Event) bool { return event.Reach == action.Memory }
	onDisk := func(event Event) bool {
		return (event.Reach == action.Database || event.Reach == action.FilesWrite) && isFar(event) && event.Chooses == nil
	}
	asks := func(event Event) bool { return event.Reach == action.Network && event.Incidental == "" }
	askers := slices.DeleteFunc(slices.Clone(all), func(one Behaviour) bool { return !slices.ContainsFunc(one.Events, asks) })
	doubtReaders(all, table.Read, inMemory)
	doubtReaders(askers, table.Read, func(event Event) bool { return inMemory(event) || onDisk(event) })
	doubtReaders(askers, table.Unknown, func(event Event) bool { return onDisk(event) && event.Reach == action.FilesWrite && !event.Given })
}

// doubtReaders doubts the notes that are shared by tools which do something else, and nothing worse than an effect.
func doubtReaders(all []Behaviour, worst table.Effect, isNote func(Event) bool) {
	readers := slices.DeleteFunc(slices.Clone(all), func(one Behaviour) bool {
		outside := table.Nothing
		for _, event := range one.Events {
			if !isNote(event) && event.Incidental == "" && !event.Lost {
				outside = max(outside, event.Effect)
			}
		}
		return outside == table.Nothing || outside > worst
	})
	revise(readers, minHabit, func(event Event) string {
		if !isNote(event) || event.Effect <= table.Unknown || len(event.Chain) == 0 {
			return ""
		}
		return way(event.Chain[len(event.Chain)-1:], event.Detail)
	}, doubt)
}

// doubtPosts doubts a POST to a thing if the server sends no other method, since its reads must then look the same.
func doubtPosts(all []Behaviour) {
	posters := 0
	for _, one := range all {
		methods := map[string]bool{}
		for _, event := range one.Events {
			method, _, _ := strings.Cut(event.Detail, " ")
			methods[method] = methods[method] || event.Reach == action.Network && event.Incidental == ""
		}
		if methods["GET"] || methods["PUT"] || methods["PATCH"] || methods["DELETE"] {
			return
		} else if methods["POST"] {
			posters++
		}
	}
	if posters < minHabit {
		return
	}
	for _, one := range all {
		for i := range one.Events {
			if one.Events[i].ByNoun && one.Events[i].Effect > table.Unknown {
				doubt(&one.Events[i])
			}
		}
	}
}
