package wire

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcpcensus/crawl/probe"
	"mcpcensus/extract"
)

func observe(t *testing.T, tools string) (*extract.Result, []string) {
	answer, err := probe.ReadSaved([]byte(tools))
	if err != nil {
		t.Fatal(err)
	}
	return Facts(answer)
}

func TestFactsHoldExactlyWhatWasSent(t *testing.T) {
	result, warnings := observe(t, `[{"name":"delete_tree","annotations":
		{"readOnlyHint":false,"destructiveHint":"yes","idempotentHint":null,"open_world_hint":true,"title":"Fell"}}]`)
	tool := result.Tools[0]
	if diff := cmp.Diff(extract.Hints{extract.ReadOnly: extract.False, extract.Destructive: extract.Unknown}, tool.Advertised); diff != "" {
		t.Error(diff)
	}
	if len(tool.Misspelt) != 1 || tool.Misspelt[0].Hint != extract.OpenWorld || len(warnings) != 1 || tool.Title != "Fell" || tool.Effect != extract.EffectDelete {
		t.Errorf("%+v, warnings %q", tool, warnings)
	}
}

func predicted(program, name string, readOnly extract.Value) extract.Tool {
	hints := extract.Hints{extract.ReadOnly: readOnly}
	return extract.Tool{Program: program, Name: name, NameResolved: true, Declared: hints, Advertised: hints}
}

func TestCompareTellsContradictionsFromOpenQuestions(t *testing.T) {
	observed, _ := observe(t, `[{"name":"agrees","annotations":{"readOnlyHint":true}},{"name":"differs"},{"name":"open"},{"name":"surprise"}]`)
	flagged := predicted("a", "flagged", extract.True)
	flagged.Conditional = true
	source := &extract.Result{Inventory: extract.Complete, Tools: []extract.Tool{
		predicted("b", "agrees", extract.False), predicted("a", "agrees", extract.True), predicted("a", "differs", extract.False),
		predicted("a", "open", extract.Unknown), predicted("a", "missing", extract.True), flagged,
	}}
	want := []Difference{
		{Tool: "differs", Hint: extract.ReadOnly, Predicted: "false", Observed: "unset"},
		{Tool: "flagged", Predicted: "listed", Observed: "absent", Excuse: "it is conditional"},
		{Tool: "missing", Predicted: "listed", Observed: "absent"},
		{Tool: "open", Hint: extract.ReadOnly, Predicted: "unknown", Observed: "unset", Excuse: "the source leaves it open"},
		{Tool: "surprise", Predicted: "absent", Observed: "listed"},
	}
	if diff := cmp.Diff(want, Compare(observed, source)); diff != "" {
		t.Error(diff)
	}
}

func TestLocateLetsTheWireOverruleTheSource(t *testing.T) {
	observed, _ := observe(t, `[{"name":"count"}]`)
	count := predicted(".", "count", extract.True)
	count.Location = extract.Location{File: "tools.py", Line: 4}
	count.Provenance = map[extract.Hint]extract.Provenance{extract.ReadOnly: {Origin: extract.OriginAuthor}}
	Locate(observed, &extract.Result{Tools: []extract.Tool{count}})
	if tool := observed.Tools[0]; tool.Location != count.Location || len(tool.Advertised) != 0 || tool.Provenance[extract.ReadOnly].Origin != extract.OriginDropped {
		t.Errorf("%+v", tool)
	}
}
