package behaviour

import (
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/judge"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
)

// Limits on what is kept of one handler. The verdict takes in all of it.
const (
	maxActions = 40
	maxEnds    = 5
	maxRepeats = 4
	maxDetail  = 160
)

// Truths says whether an effect changes state, and whether it destroys any.
func Truths(effect table.Effect) (changes, destroys heap.Truth) {
	switch effect {
	case table.Unknown:
		return heap.Maybe, heap.Maybe
	case table.Keep:
		return heap.Maybe, heap.No
	case table.Create:
		return heap.Yes, heap.No
	case table.Change:
		return heap.Yes, heap.Maybe
	case table.Destroy:
		return heap.Yes, heap.Yes
	}
	return heap.No, heap.No
}

func worse(a, b heap.Truth) heap.Truth {
	if a == heap.No || b == heap.Yes {
		return b
	}
	return a
}

// findings returns a handler's distinct events, which are yet to be weighed.
func (t *Tracer) findings() Behaviour {
	if !slices.ContainsFunc(t.Events, func(event Event) bool { return event.Reach == action.Network }) {
		t.Events = append(t.Events, t.Sent...)
	}
	doubtUpkeep(t.Events)
	return Behaviour{Events: t.distinctEvents()}
}

// weigh draws the verdict from the events, and keeps the most telling of them.
func (b *Behaviour) weigh() {
	b.Changes, b.Destroys, b.Reaches = heap.No, heap.No, []string{}
	hasJob, keepsHouse := false, false
	for _, event := range b.Events {
		at := keyOf(&event).at
		if event.PassesToken && !slices.Contains(b.Passthrough, at) {
			b.Passthrough = append(b.Passthrough, at)
		}
		if event.Host != "" {
			b.Hosts = append(b.Hosts, Host{event.Host, at})
		}
		if event.Incidental != "" {
			keepsHouse = keepsHouse || judge.IsChore(event)
			continue
		}
		changes, destroys := Truths(event.Effect)
		b.Changes, b.Destroys, hasJob = worse(b.Changes, changes), worse(b.Destroys, destroys), true
		if slices.Contains(reported, event.Reach) && !slices.Contains(b.Reaches, event.Reach) {
			b.Reaches = append(b.Reaches, event.Reach)
		}
	}
	// A chore is incidental only beside something else.
	if keepsHouse && !hasJob {
		b.Changes, b.Destroys = heap.Maybe, heap.Maybe
	}
	slices.SortFunc(b.Reaches, func(a, b string) int { return slices.Index(reported, a) - slices.Index(reported, b) })
	b.Events = mostTelling(b.Events)
}

var reported = []string{action.Network, action.FilesRead, action.FilesWrite, action.Process, action.Database}

// eventKey is what the events share that do the same at the same place.
type eventKey struct {
	at                 *ir.Node
	detail, incidental string
	effect             table.Effect
	chooses            int
}

func keyOf(e *Event) eventKey {
	key := eventKey{nil, e.Detail, e.Incidental, e.Effect, len(e.Chooses)}
	if len(e.Chain) > 0 {
		key.at = e.Chain[len(e.Chain)-1]
	}
	return key
}

// distinctEvents keeps the first of the events that do the same at the same place.
func (t *Tracer) distinctEvents() (events []Event) {
	places, repeats := map[eventKey]int{}, map[eventKey]int{}
	for _, event := range t.Events {
		// Once it is known to be part of the job, the same again adds little.
		plain := keyOf(&event)
		if repeats[plain] >= maxRepeats {
			continue
		}
		if t.explain(&event, nil); event.Incidental == "" && event.Effect > table.Read && t.IsInReporter(event.Chain) {
			event.Incidental = action.Log
		}
		if event.Incidental == plain.incidental {
			repeats[plain]++
		}
		event.Detail = strings.Join(strings.Fields(term.Show(event.Detail)), " ")
		event.Detail = strings.ToValidUTF8(event.Detail[:min(len(event.Detail), maxDetail)], "")
		this := keyOf(&event)
		this.chooses = 0
		if at, seen := places[this]; seen {
			first := &events[at]
			first.Parameters, first.Settings = shared(first.Parameters, event.Parameters), shared(first.Settings, event.Settings)
			first.Chooses = slices.Concat(first.Chooses, slices.DeleteFunc(slices.Clone(event.Chooses), func(part string) bool { return slices.Contains(first.Chooses, part) }))
			first.PassesToken = first.PassesToken || event.PassesToken
		} else if !event.Lost || event.Incidental == "" {
			places[this], events = len(events), append(events, event)
		}
	}
	return events
}

func shared(a, b []string) []string {
	return slices.DeleteFunc(a, func(name string) bool { return !slices.Contains(b, name) })
}

// mostTelling keeps, in their order, as many of the events as the limits allow, the worst first.
func mostTelling(events []Event) []Event {
	weight := func(event Event) int {
		switch {
		case slices.Contains(event.Chooses, "address") || slices.Contains(event.Chooses, "command"):
			return 2*int(event.Effect) + 1 // above any plain read, since it can carry data away
		case event.Incidental != "":
			return 0
		}
		return 2 * int(event.Effect)
	}
	order := make([]int, len(events))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return weight(events[b]) - weight(events[a]) })
	room := map[bool]int{false: maxActions, true: maxEnds}
	order = slices.DeleteFunc(order, func(i int) bool { room[events[i].Lost]--; return room[events[i].Lost] < 0 })
	slices.Sort(order)
	kept := make([]Event, len(order))
	for i, at := range order {
		kept[i] = events[at]
	}
	return kept
}
