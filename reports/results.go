package reports

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"mcpcensus/census"
	"mcpcensus/census/table"
)

// results holds the rows of each named query that a report uses.
type results map[string]*table.Table

// parameters narrows a query to what a report shows of it.
var parameters = map[string]map[string]string{"findings": {"kind": "readme"}}

func runQueries(ctx context.Context, db *census.DB, run census.RunInfo) (results, error) {
	names := []string{"page_details", "estimates", "page_servers", "run"} // the slowest first
	all := results{}
	for _, part := range outline {
		for _, name := range part.queries() {
			if all[name] = new(table.Table); !slices.Contains(names, name) && (!part.ofBehaviour || !run.HintsOnly) {
				names = append(names, name)
			}
		}
	}
	tables := make([]*table.Table, len(names))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		group.Go(func() (err error) {
			tables[i], err = db.Named(ctx, run, name, parameters[name])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, name := range names {
		all[name] = tables[i]
	}
	return all, nil
}

// row is one row of a query's result. Its zero value has zeros and empty text in every column.
type row struct {
	query   string
	columns []string
	cells   []any
}

func (r results) rows(query string) []row {
	rows := make([]row, len(r[query].Rows))
	for i, cells := range r[query].Rows {
		rows[i] = row{query, r[query].Columns, cells}
	}
	return rows
}

// by returns a query's rows under the values of one column.
func (r results) by(query, column string) map[string]row {
	rows := map[string]row{}
	for _, found := range r.rows(query) {
		rows[found.text(column)] = found
	}
	return rows
}

// last returns a query's last row, which is where a total stands.
func (r results) last(query string) row {
	if rows := r[query].Rows; len(rows) > 0 {
		return row{query, r[query].Columns, rows[len(rows)-1]}
	}
	return row{}
}

func (r row) cell(column string) any {
	if r.cells == nil {
		return nil
	}
	at := slices.Index(r.columns, column)
	if at < 0 {
		panic("reports: a query has no column " + column) // a silent zero would be published
	}
	return r.cells[at]
}

func (r row) text(column string) string { return table.String(r.cell(column)) }

func (r row) count(column string) int {
	n, _ := r.cell(column).(int64)
	return int(n)
}

func (r row) share(column string) float64 {
	if share, ok := r.cell(column).(float64); ok {
		return share
	}
	return float64(r.count(column))
}
