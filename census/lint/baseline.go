package lint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

const baselineFormat = 1

// Baseline is the findings that a project has accepted for now.
type Baseline struct {
	FormatVersion int   `json:"baseline_version"`
	Findings      []Key `json:"findings"`
}

// NewBaseline accepts the findings. They are sorted, so that moving code does not change the file.
func NewBaseline(findings []Finding) Baseline {
	keys := make([]Key, len(findings))
	for i, finding := range findings {
		keys[i] = finding.Key
	}
	slices.SortFunc(keys, func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.Program, b.Program), cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Subject, b.Subject))
	})
	return Baseline{baselineFormat, keys}
}

// ReadBaseline reads a Baseline's JSON.
func ReadBaseline(r io.Reader) (Baseline, error) {
	var baseline Baseline
	data, err := io.ReadAll(r)
	if err == nil {
		err = json.Unmarshal(data, &baseline)
	}
	switch {
	case err != nil:
		return baseline, fmt.Errorf("it is not a baseline: %w", err)
	case baseline.FormatVersion == 0:
		return baseline, errors.New(`it is not a baseline: it has no "baseline_version"`)
	case baseline.FormatVersion != baselineFormat:
		return baseline, fmt.Errorf("it has format %d, and this mcpcensus reads format %d", baseline.FormatVersion, baselineFormat)
	}
	return baseline, nil
}

// Filter returns the findings that the baseline lacks, and counts its entries that no longer occur.
// Each entry excuses one finding.
func (b Baseline) Filter(findings []Finding) (fresh []Finding, fixed int) {
	left := map[Key]int{}
	for _, key := range b.Findings {
		left[key]++
	}
	fresh, fixed = []Finding{}, len(b.Findings)
	for _, finding := range findings {
		if left[finding.Key] == 0 {
			fresh = append(fresh, finding)
			continue
		}
		left[finding.Key]--
		fixed--
	}
	return fresh, fixed
}
