package probe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
)

var (
	eventPrefix = regexp.MustCompile(`(?m)^data: ?`)
	valueStart  = regexp.MustCompile(`(?m)^[ \t]*(\{|\[\s*[{\]])`)
)

// ErrOwnOutput marks JSON that mcpcensus printed, whose tools would otherwise seem to have no annotations.
var ErrOwnOutput = errors.New("it is the output of mcpcensus")

// ReadSaved reads a saved tools/list answer: a JSON-RPC response, its result (which is what MCP Inspector
// prints), or the bare array of tools. Several pages may follow one another, as plain JSON or as an event
// stream, among other messages and lines of logging.
func ReadSaved(data []byte) (*Answer, error) {
	values, err := jsonValues(eventPrefix.ReplaceAll(data, nil))
	if err != nil {
		return nil, err
	}
	answer, found := &Answer{}, false
	missing := errors.New(`it holds no tools/list answer: expected JSON with "tools", or with "result" and "tools" inside it`)
	for _, value := range values {
		page, err := savedPage(value)
		if errors.Is(err, ErrOwnOutput) {
			return nil, err
		} else if err != nil {
			missing = err
		}
		if page == nil {
			continue
		}
		cursor, err := answer.addDecodedPage(page)
		if err != nil {
			return nil, err
		}
		found, answer.Truncated = true, cursor != nil
	}
	if !found {
		return nil, missing
	}
	if answer.Truncated {
		answer.warn("the saved answer ends with a cursor, so its later pages are missing")
	}
	return answer, nil
}

// jsonValues decodes each object, or array of objects, that starts a line.
func jsonValues(data []byte) ([]any, error) {
	var values []any
	for at := 0; ; {
		match := valueStart.FindIndex(data[at:])
		if match == nil {
			return values, nil
		}
		at += match[0]
		var value any
		decoder := json.NewDecoder(bytes.NewReader(data[at:]))
		if err := decoder.Decode(&value); err != nil {
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
				return nil, fmt.Errorf("line %d is not valid JSON: %w", 1+bytes.Count(data[:at+int(syntax.Offset)-1], []byte("\n")), err)
			}
			return nil, fmt.Errorf("the JSON is cut short: %w", err)
		}
		values = append(values, value)
		at += int(decoder.InputOffset())
	}
}

// savedPage returns the tools/list result in value. It is nil for any other message.
func savedPage(value any) (object, error) {
	if tools, ok := value.([]any); ok {
		return object{"tools": tools}, nil
	}
	message, _ := value.(object)
	if message["format_version"] != nil {
		return nil, ErrOwnOutput
	}
	if failure, ok := message["error"].(object); ok {
		return nil, fmt.Errorf("it holds an error and no list of tools: %.200s", text(failure, "message"))
	}
	if result, ok := message["result"].(object); ok {
		message = result
	}
	if _, ok := message["tools"]; !ok {
		return nil, nil
	}
	return message, nil
}
