package wire

import (
	"cmp"
	"maps"
	"slices"

	"mcpcensus/extract"
)

// Difference is one way in which an answer is not what the source predicted.
type Difference struct {
	Tool string `json:"tool"`
	// Hint is empty when the tool itself is on one side only.
	Hint extract.Hint `json:"hint,omitempty"`
	// Predicted and Observed are a hint's state, or "listed" and "absent" for a tool.
	Predicted string `json:"predicted"`
	Observed  string `json:"observed"`
	// Excuse says how the prediction allowed for this. It is empty when the answer contradicts the prediction.
	Excuse string `json:"excuse,omitempty"`
	extract.Location
}

// Compare lists each difference, by tool.
func Compare(observed, source *extract.Result) []Difference {
	differences := []Difference{}
	predictions := predictionsFor(observed, source)
	for _, tool := range observed.Tools {
		if predicted, found := predictions[tool.Name]; found {
			differences = append(differences, compareHints(tool, predicted)...)
			delete(predictions, tool.Name)
			continue
		}
		surprise := Difference{Tool: tool.Name, Predicted: "absent", Observed: "listed"}
		if source.Inventory != extract.Complete {
			surprise.Excuse = "the source's inventory is " + string(source.Inventory)
		}
		differences = append(differences, surprise)
	}
	overlap := overlaps(observed, source)
	for tool := range maps.Values(predictions) {
		differences = append(differences, Difference{
			Tool: tool.Name, Predicted: "listed", Observed: "absent", Location: tool.Location,
			Excuse: excuseAbsence(tool, observed, len(overlap) > 0 && overlap[tool.Program] == 0),
		})
	}
	slices.SortStableFunc(differences, func(a, b Difference) int { return cmp.Compare(a.Tool, b.Tool) })
	return differences
}

func excuseAbsence(tool extract.Tool, observed *extract.Result, otherProgram bool) string {
	switch {
	case otherProgram:
		return "it belongs to another program"
	case tool.Conditional:
		return "it is conditional"
	case tool.Assumed:
		return "it was only assumed"
	case !tool.NameResolved:
		return "its name is unknown"
	case observed.Inventory != extract.Complete:
		return "the answer lacks pages"
	}
	return ""
}

func compareHints(observed, predicted extract.Tool) []Difference {
	var differences []Difference
	for _, hint := range extract.AllHints() {
		sent, expected := observed.Advertised[hint], predicted.Advertised[hint]
		if sent == expected {
			continue
		}
		difference := Difference{Tool: observed.Name, Hint: hint, Predicted: expected.String(), Observed: sent.String(), Location: predicted.Location}
		if expected == extract.Unknown {
			difference.Excuse = "the source leaves it open"
		} else if slices.ContainsFunc(predicted.Provenance[hint].Variants, func(v extract.Variant) bool { return v.Value == sent }) {
			difference.Excuse = "it depends on a mode"
		}
		differences = append(differences, difference)
	}
	return differences
}
