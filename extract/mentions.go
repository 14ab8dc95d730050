package extract

import (
	"bytes"
	"errors"
	"strings"

	"mcpcensus/extract/internal/tree"
)

var hintSearches = []Search{
	{string(ReadOnly), []string{"readOnlyHint", "read_only_hint"}},
	{string(Destructive), []string{"destructiveHint", "destructive_hint"}},
	{string(Idempotent), []string{"idempotentHint", "idempotent_hint"}},
	{string(OpenWorld), []string{"openWorldHint", "open_world_hint"}},
	{"ToolAnnotations", []string{"ToolAnnotations"}},
}

// findMentions is the published method: a search of every text file in the server's folder.
func findMentions(files *tree.Tree, extra []Search) ([]Mention, error) {
	mentions := []Mention{}
	var folded []byte
	for _, file := range files.Under(files.Scope) {
		text, err := file.Bytes()
		if errors.As(err, new(tree.TooLargeError)) {
			continue
		} else if err != nil {
			return nil, err
		}
		if bytes.IndexByte(text[:min(len(text), 8000)], 0) >= 0 {
			continue
		}
		folded = tree.Fold(folded, text)
		searches := extra
		if bytes.Contains(folded, []byte("hint")) || bytes.Contains(folded, []byte("toolannotations")) {
			searches = append(hintSearches[:len(hintSearches):len(hintSearches)], extra...)
		}
		for _, search := range searches {
			if mention := count(search, text, folded); mention.Count > 0 {
				mention.File, mention.Class = file.Path, file.Class.String()
				mentions = append(mentions, mention)
			}
		}
	}
	return mentions, nil
}

func count(search Search, text, folded []byte) Mention {
	mention := Mention{Term: search.Name}
	first := len(text)
	for i, term := range search.Terms {
		needle := tree.Fold(nil, []byte(term))
		at := bytes.Index(folded, needle)
		if at < 0 || strings.TrimSpace(term) == "" {
			continue
		}
		first = min(first, at)
		mention.Count += bytes.Count(folded[at:], needle)
		if i == 0 {
			mention.ExactCount = bytes.Count(text[at:], []byte(term))
		}
	}
	if mention.Count > 0 {
		mention.Line = 1 + bytes.Count(text[:first], []byte("\n"))
	}
	return mention
}
