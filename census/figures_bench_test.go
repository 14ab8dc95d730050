package census

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"mcpcensus/extract"
	"mcpcensus/queries"
)

// largeSample has about 15 tools a server, and a few servers with hundreds. Another seed changes every server.
func largeSample(servers int, seed uint64) []fakeServer {
	random := rand.New(rand.NewPCG(seed, 0))
	effects := []extract.Effect{"read", "read", "read", "write", "write", "delete", "send", "unknown"}
	styles := [][]string{{"----"}, {"----"}, {"FTFT"}, {"t---", "ft--", "----"}, {"t--t", "fftt", "ftff"}}
	sample := make([]fakeServer, servers)
	for i := range sample {
		style := styles[random.IntN(len(styles))]
		tools := make([]extract.Tool, min(500, int(3.5/(random.Float64()*random.Float64()+0.08))-2))
		for j := range tools {
			tools[j] = fakeTool(fmt.Sprint("tool_", j), effects[random.IntN(len(effects))], style[random.IntN(len(style))])
		}
		sample[i] = readServer(fmt.Sprint("server-", i), extract.Complete, tools...).at(fmt.Sprint(seed, "-", i))
		if sample[i].saying(extract.SecurityPolicy, 0, ""); len(style) > 1 {
			sample[i].mentioning("readOnlyHint", "source").saying(extract.Confirmation, 3, "It asks first.")
		}
	}
	return sample
}

// BenchmarkLargeStore times each named query on 30,000 servers, and diffs in which a tenth and all of them changed.
func BenchmarkLargeStore(b *testing.B) {
	db := emptyDB(b)
	before, after := largeSample(30000, 1), largeSample(30000, 2)
	run := storeRun(b, db, "2026-01-01", before...)
	for i, changed := range []int{3000, 30000} {
		later := storeRun(b, db, fmt.Sprintf("2026-02-0%d", i+1), slices.Concat(after[:changed], before[changed:])...)
		b.Run(fmt.Sprint("diff-", changed), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(len(must(Diff(b.Context(), Side{db, run}, Side{db, later})))), "changes")
			}
		})
	}
	for _, query := range queries.All() {
		b.Run(query.Name, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(len(must(db.Named(b.Context(), run, query.Name, nil)).Rows)), "rows")
			}
		})
	}
}
