package probe

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSavedAnswersInEveryForm(t *testing.T) {
	const first, rest = `{"name":"count","annotations":{"readOnlyHint":false}}`, `{"name":"fell","annotations":{"destructiveHint":true}},{"name":"water"}`
	const list = "[" + first + "," + rest + "]"
	for name, text := range map[string]string{
		"response":     `{"jsonrpc":"2.0","id":2,"result":{"tools":` + list + `}}`,
		"result":       "{\r\n  \"tools\": " + list + "\r\n}\r\n",
		"array":        list,
		"event stream": "event: message\r\ndata: {\"result\":{\"tools\":" + list + "}}\r\n\r\n",
		"transcript": "[info] starting\n" + `{"id":1,"result":{"capabilities":{"tools":{}}}}` + "\n" +
			`{"id":2,"result":{"tools":[` + first + `],"nextCursor":""}}` + "\n" + `{"id":3,"result":{"tools":[` + rest + `]}}` + "\ndone\n",
	} {
		answer, err := ReadSaved([]byte(text))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(threePages, answer.Tools); diff != "" || answer.Truncated {
			t.Errorf("%s: truncated %v\n%s", name, answer.Truncated, diff)
		}
	}
}

func TestASavedFirstPageIsTruncated(t *testing.T) {
	if answer, err := ReadSaved([]byte(`{"tools":[],"nextCursor":"2"}`)); err != nil || !answer.Truncated {
		t.Errorf("%+v, %v", answer, err)
	}
}

func TestBadSavedAnswers(t *testing.T) {
	for text, phrase := range map[string]string{
		"":                                "no tools/list answer",
		`{"name":"orchard"}`:              "no tools/list answer",
		`{"error":{"message":"log in"}}`:  "log in",
		`{"tools":[{"name":"count"}`:      "cut short",
		"{\n\"tools\": [\n,]}":            "line 3",
		`{"tools":{"count":{}}}`:          `no "tools" array`,
		`{"tools":[{"Name":"count"}]}`:    `tool 1 of the tools/list result: it has no "name"`,
		`{"tools":[],"nextCursor":2}`:     "must be a string",
		`{"format_version":1,"tools":[]}`: "output of mcpcensus",
	} {
		_, err := ReadSaved([]byte(text))
		wantError(t, err, phrase)
	}
}
