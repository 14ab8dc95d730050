package census

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"mcpcensus/census/table"
	"mcpcensus/extract"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func emptyDB(t testing.TB) *DB {
	t.Helper()
	db := must(Open(t.Context(), filepath.Join(t.TempDir(), "census.db")))
	t.Cleanup(func() { db.Close() })
	return db
}

// fakeTool takes the four hints as letters: t, f, ? or -. A capital is an SDK's default, and d a dropped true.
func fakeTool(name string, effect extract.Effect, hints string) extract.Tool {
	tool := extract.Tool{
		Name: name, NameResolved: true, Program: ".", Language: "go", SDK: "go-sdk", Description: "Words about " + name,
		Location: extract.Location{File: "main.go", Line: 3}, Effect: effect,
		Declared: extract.Hints{}, Advertised: extract.Hints{}, Provenance: map[extract.Hint]extract.Provenance{},
	}
	values := map[string]extract.Value{"t": extract.True, "f": extract.False, "?": extract.Unknown}
	for i, hint := range extract.AllHints() {
		var origin extract.Origin
		switch letter := hints[i : i+1]; letter {
		case "-":
			continue
		case "?":
			tool.Declared[hint], tool.Advertised[hint] = extract.Unknown, extract.Unknown
		case "d":
			tool.Declared[hint], origin = extract.True, extract.OriginDropped
		case "T", "F":
			tool.Advertised[hint], origin = values[strings.ToLower(letter)], extract.OriginSDKDefault
		default:
			tool.Declared[hint], tool.Advertised[hint], origin = values[letter], values[letter], extract.OriginAuthor
		}
		tool.Provenance[hint] = extract.Provenance{Origin: origin, Evidence: []extract.Step{{Location: tool.Location, Role: extract.RoleRegistered}}}
	}
	return tool
}

type fakeServer struct {
	serverRecord
	result *extract.Result
}

func readServer(name string, inventory extract.Inventory, tools ...extract.Tool) fakeServer {
	return fakeServer{
		serverRecord{Key: "acme/" + name, Group: "all", Name: name, Repo: "acme/" + name, Commit: "1" + name, PinSource: "github"},
		&extract.Result{Extractor: "1", Inventory: inventory, Language: "go", Tools: tools, SDKs: []extract.SDK{{Name: "go-sdk"}}},
	}
}

func lostServer(name, status string) fakeServer {
	return fakeServer{serverRecord: serverRecord{Key: "acme/" + name, Group: "all", Name: name, Status: status}}
}

func (s fakeServer) at(commit string) fakeServer { s.Commit = commit; return s }

func (s fakeServer) mentioning(term, class string) fakeServer {
	s.result.Mentions = append(s.result.Mentions, extract.Mention{Location: extract.Location{File: class + ".go", Line: 1}, Class: class, Term: term, Count: 2})
	return s
}

func (s fakeServer) saying(kind extract.FindingKind, line int, text string) fakeServer {
	s.result.Readme.File = "README.md"
	s.result.Findings = append(s.result.Findings, extract.Finding{Kind: kind, Rule: "rule", Location: extract.Location{File: "README.md", Line: line}, Text: text})
	return s
}

func fakePlan(date string) runPlan {
	return runPlan{Rule: "test", Date: date, Extractor: "1", Source: "github"}
}

func storePlan(t testing.TB, db *DB, plan runPlan, group groupRecord, servers ...fakeServer) RunInfo {
	t.Helper()
	w := must(db.beginRun(t.Context(), plan))
	var entries []entryRecord
	for _, server := range servers {
		if err := w.save(t.Context(), server.serverRecord, server.result); err != nil {
			t.Fatal(err)
		}
		entries = append(entries, entryRecord{Group: server.Group, Name: server.Name})
	}
	slices.SortFunc(entries, func(a, b entryRecord) int { return strings.Compare(a.Name, b.Name) })
	return must(w.finish(t.Context(), []groupRecord{group}, entries))
}

var wholeGroup = groupRecord{Name: "all", Slice: "all"}

func storeRun(t testing.TB, db *DB, date string, servers ...fakeServer) RunInfo {
	t.Helper()
	return storePlan(t, db, fakePlan(date), wholeGroup, servers...)
}

// mixedSample has one server for each way of being counted.
func mixedSample() []fakeServer {
	return []fakeServer{
		readServer("annotated", extract.Complete, fakeTool("list", "read", "t---"), fakeTool("purge", "delete", "ft--")).
			mentioning("readOnlyHint", "source").saying(extract.Confirmation, 4, "It asks first."),
		readServer("bare", extract.Complete, fakeTool("list", "read", "----"), fakeTool("purge", "delete", "----")).mentioning("readOnlyHint", "test"),
		readServer("injected", extract.Complete, fakeTool("list", "read", "FTFT")),
		readServer("dropped", extract.Complete, fakeTool("purge", "delete", "-d--")).mentioning("destructiveHint", "source"),
		readServer("murky", extract.Complete, fakeTool("send", "send", "??--")),
		readServer("partial", extract.Partial, fakeTool("list", "read", "----")),
		readServer("sourceless", extract.None),
		lostServer("gone", "deleted"),
	}
}

func wantRows(t *testing.T, rows *table.Table, want ...string) {
	t.Helper()
	var out bytes.Buffer
	if err := rows.Write(&out, table.CSV); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.Join(append(want, ""), "\n"), strings.SplitN(out.String(), "\n", 2)[1]); diff != "" {
		t.Errorf("%v (-want +got):\n%s", rows.Columns, diff)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %v, want one that says %q", err, words)
	}
}

func TestDigestCoversFactsAlone(t *testing.T) {
	digest := func(change func([]fakeServer)) string {
		servers := mixedSample()
		change(servers)
		return storeRun(t, emptyDB(t), "2026-01-01", servers...).Digest
	}
	base := digest(func([]fakeServer) {})
	for name, c := range map[string]struct {
		same   bool
		change func([]fakeServer)
	}{
		"order": {true, func(s []fakeServer) { slices.Reverse(s) }},
		"provenance": {true, func(s []fakeServer) {
			s[0].PinSource, s[0].Provisional, s[0].MovedTo, s[0].Content = "mirror", true, "a/b", "c"
		}},
		"message":     {true, func(s []fakeServer) { s[7].Detail = "404" }},
		"commit":      {false, func(s []fakeServer) { s[0].Commit = "2" }},
		"status":      {false, func(s []fakeServer) { s[7].Status = "blocked" }},
		"hint":        {false, func(s []fakeServer) { s[1].result.Tools[0].Advertised[extract.ReadOnly] = extract.False }},
		"description": {false, func(s []fakeServer) { s[1].result.Tools[0].Description = "Other words" }},
	} {
		if same := digest(c.change) == base; same != c.same {
			t.Errorf("%s: same digest is %v", name, same)
		}
	}
}

func TestInterruptedRunIsUnfinishedAndItsScansAreReused(t *testing.T) {
	db, server := emptyDB(t), mixedSample()[0]
	first := must(db.beginRun(t.Context(), fakePlan("2026-01-01")))
	if err := first.save(t.Context(), server.serverRecord, server.result); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"", "1", "2026-01-01"} {
		_, err := db.FindRun(t.Context(), name)
		wantError(t, err, "has not finished")
	}
	_, err := first.finish(t.Context(), nil, []entryRecord{{}, {}})
	wantError(t, err, "1 were saved")

	for name, change := range map[string]func(*runPlan){
		"same":      func(*runPlan) {},
		"extractor": func(p *runPlan) { p.Extractor = "2" },
		"source":    func(p *runPlan) { p.Source = "mirror" },
		"searches":  func(p *runPlan) { p.Searches = []extract.Search{{Name: "a", Terms: []string{"b"}}} },
	} {
		plan := fakePlan("2026-01-01")
		change(&plan)
		if reused := must(must(db.beginRun(t.Context(), plan)).reuse(t.Context(), server.serverRecord)); reused != (name == "same") {
			t.Errorf("%s: reused is %v", name, reused)
		}
	}
}

func TestRerunAndRetryKeepTheDateUnambiguous(t *testing.T) {
	db, good := emptyDB(t), mixedSample()[0]
	if run := storeRun(t, db, "2026-01-01", good, lostServer("late", "unavailable")); run.State != "holes" || run.Holes != 1 {
		t.Errorf("got %+v", run)
	}
	storeRun(t, db, "2026-01-01", good, readServer("late", extract.None))
	run := storeRun(t, db, "2026-01-01", good, readServer("late", extract.None))
	if runs := must(db.Runs(t.Context())); len(runs) != 1 || run.ID != 1 || run.State != "complete" {
		t.Errorf("got %#v", runs)
	}
	wantRows(t, must(db.Query(t.Context(), run, "SELECT count(*) FROM raw_scans", nil)), "2")

	storeRun(t, db, "2026-01-01", good)
	_, err := db.FindRun(t.Context(), "2026-01-01")
	wantError(t, err, "ambiguous")
	if latest := must(db.FindRun(t.Context(), "")); latest.ID != 2 {
		t.Errorf("the latest is %v", latest)
	}
}

func TestSeveralWritersShareANewFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "what? #1", "census.db")
	var writers errgroup.Group
	for i := range 6 {
		writers.Go(func() error {
			db, err := Open(t.Context(), path)
			if err != nil {
				return err
			}
			storeRun(t, db, fmt.Sprintf("2026-01-0%d", 1+i%2), mixedSample()...)
			return db.Close()
		})
	}
	if err := writers.Wait(); err != nil {
		t.Fatal(err)
	}
	db := must(OpenExisting(t.Context(), path))
	defer db.Close()
	wantRows(t, must(db.Query(t.Context(), RunInfo{}, "SELECT date, state, servers FROM runs ORDER BY date", nil)),
		"2026-01-01,complete,7", "2026-01-02,complete,7")
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	change := func(path, statement string) {
		other := must(sql.Open("sqlite3", path))
		must(other.Exec(statement))
		other.Close()
	}
	for words, create := range map[string]func(string){
		"another program":   func(path string) { change(path, "CREATE TABLE runs (x)") },
		"a newer mcpcensus": func(path string) { must(Open(t.Context(), path)).Close(); change(path, "PRAGMA user_version = 99") },
		"not a database":    func(path string) { must(0, os.WriteFile(path, []byte("name,url\n"), 0o666)) },
	} {
		path := filepath.Join(t.TempDir(), "other.db")
		create(path)
		before := must(os.ReadFile(path))
		_, err := Open(t.Context(), path)
		wantError(t, err, words)
		if !bytes.Equal(before, must(os.ReadFile(path))) || len(must(os.ReadDir(filepath.Dir(path)))) != 1 {
			t.Errorf("%s: the file was touched", words)
		}
	}
}
