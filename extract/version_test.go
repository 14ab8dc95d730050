package extract

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

var updateDigests = flag.Bool("update-digests", false, "rewrite "+digestsFile+", unless results changed and Version did not")

// digestsFile has the extractor's version, then a line for each fixture: its name, and digests of its files and its result.
const digestsFile = "testdata/digests.txt"

type digests struct{ files, result string }

// Stored results are reused by Version, so the same files may not give another result under the same one.
func TestVersionRisesWithResults(t *testing.T) {
	version, recorded := readDigests(t)
	current := map[string]digests{}
	for _, f := range loadFixtures(t) {
		now := digests{digestOf(t, []any{f.setting("path"), f.files}), digestOf(t, f.scan(t, f.files))}
		if before := recorded[f.name]; version == Version && before.files == now.files && before.result != now.result {
			t.Errorf("%s gives another result than it did; raise Version, then run make digests", f.name)
		}
		current[f.name] = now
	}
	switch {
	case t.Failed():
	case *updateDigests:
		writeDigests(t, current)
	case version != Version || !maps.Equal(recorded, current):
		t.Errorf("%s is of other fixtures or another version; run make digests", digestsFile)
	}
}

func digestOf(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}

func readDigests(t *testing.T) (version string, recorded map[string]digests) {
	t.Helper()
	data, err := os.ReadFile(digestsFile)
	if err != nil && !*updateDigests {
		t.Fatal(err)
	}
	version, rest, _ := strings.Cut(string(data), "\n")
	recorded = map[string]digests{}
	for line := range strings.Lines(rest) {
		if fields := strings.Fields(line); len(fields) == 3 {
			recorded[fields[0]] = digests{fields[1], fields[2]}
		}
	}
	return version, recorded
}

func writeDigests(t *testing.T, current map[string]digests) {
	t.Helper()
	lines := []string{Version}
	for _, name := range slices.Sorted(maps.Keys(current)) {
		lines = append(lines, name+" "+current[name].files+" "+current[name].result)
	}
	if err := os.WriteFile(digestsFile, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
}
