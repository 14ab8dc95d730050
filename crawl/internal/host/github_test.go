package host

import (
	"testing"
	"time"
)

// docs/performance.md quotes these.
func TestCostOfTheWholeRegistry(t *testing.T) {
	for token, want := range map[string]time.Duration{"": 16 * time.Hour, "token": 13 * time.Hour} {
		github, err := NewGitHub("", token, "", nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := github.Cost(28_500, 28_500).Round(time.Hour); got != want || github.Cost(31, 33) > 5*time.Second {
			t.Errorf("with token %q: %s for the registry, and %s for the fifty", token, got, github.Cost(31, 33))
		}
	}
}
