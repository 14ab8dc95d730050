package behaviour

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
)

// doubtUpkeep makes unknown the writes that, by their place among a handler's other actions, may only serve a read:
// storing a download that it then reads back, keeping a file or an entry that it then removes, driving a browser that it then closes,
// counting how often a record is read, noting something in memory far from the handler, and running the caller's statement in a transaction that only reads.
// Stopping a program that it has just started is incidental.
func doubtUpkeep(events []Event) {
	firstFetch := slices.IndexFunc(events, func(event Event) bool { return event.Reach == action.Network && event.Effect == table.Read })
	readsOutside := slices.ContainsFunc(events, func(event Event) bool {
		return (event.Reach == action.Network || event.Reach == action.Database) && event.Effect == table.Read && event.Incidental == ""
	})
	lastRead, lastClose, written, scratch := map[string]int{}, -1, map[string]bool{}, map[string]bool{}
	for i, event := range events {
		switch {
		case event.Reach == action.FilesRead:
			lastRead[ownFolder(event)] = i
		case event.Reach == action.Browser && event.Incidental == action.Temporary:
			lastClose = i
		case event.Reach == action.FilesWrite && ownFile(event) != "":
			name := ownFile(event)
			scratch[name], written[name] = written[name] && event.Effect == table.Destroy, written[name] || event.Effect != table.Destroy
		}
	}
	for i := range events {
		switch event := &events[i]; {
		case event.Effect <= table.Unknown:
		case kills(*event) && slices.ContainsFunc(events[:i], func(earlier Event) bool { return startedWithin(*event, earlier) }):
			event.Incidental = cmp.Or(event.Incidental, action.Temporary)
		case event.Reach == action.FilesWrite && !event.Given && firstFetch >= 0 && ownFolder(*event) != "" && lastRead[ownFolder(*event)] > max(i, firstFetch),
			event.Reach == action.Database && countsUse(event.Chain[len(event.Chain)-1]),
			event.Reach == action.FilesWrite && scratch[ownFile(*event)],
			event.Reach == action.Database && event.Chooses != nil && slices.ContainsFunc(events[:i], func(earlier Event) bool { return earlier.Detail == action.ReadOnly }),
			i < lastClose && (event.Reach == action.Browser || strings.HasSuffix(event.Detail, ".goto")) && event.Incidental == "":
			event.Effect = table.Unknown
		case event.Reach == action.Memory && event.Effect == table.Destroy && slices.ContainsFunc(events[:i], func(earlier Event) bool {
			return earlier.Reach == action.Memory && earlier.Detail == event.Detail && earlier.Effect == table.Keep && earlier.Incidental == ""
		}):
			event.Effect = table.Keep
		case event.Reach == action.Memory && event.Incidental == "" && isFar(*event) && (readsOutside || len(event.Chain) > nearChain+2):
			if event.Effect == table.Create {
				event.Effect = table.Keep
			} else {
				event.Effect = table.Unknown
			}
		}
	}
}

// nearChain runs from the handler through one helper to the call.
const nearChain = 3

func isFar(event Event) bool { return len(event.Chain) > nearChain }

var useCounter = regexp.MustCompile(`(?is)\b(set|data)\W+(\w*(last|_at|At)\w*\W*[:=][^,]*,\s*)?\w*(usage|use|access|retrieval|view|hit|read)_?count\W*[:=][^,]*(\+ ?1\b|increment)`)

// maxCounterStatement is longer than any statement that only advances a counter.
const maxCounterStatement = 300

// countsUse reports whether the statement that a call begins advances a counter such as access_count.
func countsUse(call *ir.Node) bool {
	statement, _, _ := strings.Cut(call.File.Text[call.Start:min(call.Start+maxCounterStatement, len(call.File.Text))], ";")
	statement, _, _ = strings.Cut(statement, "\n\n")
	return useCounter.MatchString(statement)
}

// ownFile returns the path of a file action, if the server chose it and some of its name is known, or "".
func ownFile(event Event) string {
	if _, file, _ := strings.Cut(event.Detail, " "); event.Chooses == nil && strings.Trim(path.Base(file), term.Hole+".") != "" {
		return file
	}
	return ""
}

// ownFolder returns the hidden folder, such as .acme, in which a file action lies, or "".
func ownFolder(event Event) string {
	_, below, _ := strings.Cut(event.Detail, "/.")
	folder, _, isFolder := strings.Cut(below, "/")
	if !isFolder || folder == "." {
		return ""
	}
	return folder
}

func kills(event Event) bool {
	return event.Reach == action.Process && strings.HasSuffix(strings.SplitN(event.Detail, " ", 2)[0], "kill")
}

// startedWithin reports whether an event happens within the call of a helper that started a program.
func startedWithin(inner, start Event) bool {
	within := start.Chain[:len(start.Chain)-1]
	return start.Reach == action.Process && !kills(start) && len(within) > 1 && len(inner.Chain) > len(within) && slices.Equal(inner.Chain[:len(within)], within)
}
