package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestDatesOfARunOrASeries(t *testing.T) {
	now := time.Date(2026, 8, 20, 3, 0, 0, 0, time.UTC)
	for choice, want := range map[dateChoice]string{
		{}:                   "2026-08-19",
		{date: "2026/8/5"}:   "2026-08-05",
		{date: "2026-08-20"}: "2026-08-20",
		{date: "2026-08-21"}: "in the future",
		{date: "01/02/2026"}: "year, month and day",
		{date: "2026-02-30"}: "not a date",
		{from: "2026-01-31", to: "2026-03", every: "month"}:    "2026-01-31 2026-02-28 2026-03-31",
		{from: "2026-06", to: "2026-08", every: "month"}:       "2026-06-01 2026-07-01 2026-08-01",
		{from: "2026-08-06", every: "week"}:                    "2026-08-06 2026-08-13",
		{from: "2026-08-06", to: "2026-08", every: "week"}:     "2026-08-06 2026-08-13 2026-08-20",
		{from: "2026-02-01", to: "2026-01-01", every: "month"}: "before --from",
		{from: "2026-02-01", every: "fortnight"}:               "--every takes",
		{from: "2000-01-01", every: "day"}:                     "at most 1000",
		{to: "2026-01-01"}:                                     "needs --from",
	} {
		dates, err := choice.dates(now)
		var got []string
		for _, date := range dates {
			got = append(got, date.Format(time.DateOnly))
		}
		if err == nil && strings.Join(got, " ") != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %q, %v", choice, got, err)
		}
	}
}

func TestDemoRunsTwiceWithoutGitAndVerifies(t *testing.T) {
	t.Setenv("PATH", "")
	t.Chdir(t.TempDir())
	first, _, _ := cli(t, "demo")
	stdout, stderr, code := cli(t, "demo")
	if code != exitOK || stdout != first {
		t.Fatalf("exit %d, or another output the second time: %s", code, stderr)
	}
	page := filepath.Join("mcpcensus-demo", "reports", "2026-08-15-demo", "index.html")
	for _, words := range []string{"This is a demo", "declare_hints", "Arrivals and departures", "demo.db", page} {
		if !strings.Contains(stdout, words) {
			t.Errorf("the demo does not say %q", words)
		}
	}
	if _, err := os.Stat(page); err != nil {
		t.Error(err)
	}
	if _, stderr, code := cli(t, "verify", "--db", "mcpcensus-demo/demo.db", "--cache", "cache"); code != exitOK || !strings.Contains(stderr, "13 same") {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestALogShowsTheCountdownOfARateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		shown := newProgress(&log)
		shown.update("pins", 3, 9)
		shown.wait("limit", time.Now().Add(25*time.Second))
		time.Sleep(31 * time.Second)
		shown.update("pins", 9, 9)
		shown.close()
		want := "pins: 3 of 9 (waiting 15s for the limit)\npins: 3 of 9 (waiting 5s for the limit)\npins: 3 of 9\npins: 9 of 9\n"
		if first, rest, _ := strings.Cut(log.String(), "\n"); !strings.HasPrefix(first, "Waiting 25s for the limit") || rest != want {
			t.Errorf("got:\n%s", &log)
		}
	})
}
