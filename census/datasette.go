package census

import (
	"context"
	"fmt"
	"strings"

	"mcpcensus/census/internal/schema"
	"mcpcensus/queries"
)

// datasetteMetadata describes any file named census.db that holds the run. Its queries find the run by its
// digest, since an id differs between databases.
func (db *DB) datasetteMetadata(ctx context.Context, about *descriptor) (map[string]any, error) {
	objects, err := schema.Describe(ctx, db.reader)
	if err != nil {
		return nil, err
	}
	tables := map[string]any{}
	for _, object := range objects {
		if strings.HasPrefix(object.Name, "raw_") {
			tables[object.Name] = map[string]any{"description": object.Description, "hidden": true}
			continue
		}
		columns := map[string]string{}
		for _, column := range object.Columns {
			columns[column.Name] = column.Description
		}
		tables[object.Name] = map[string]any{"description": object.Description, "columns": columns}
	}
	literal := func(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }
	thisRun := fmt.Sprintf("(SELECT max(run_id) FROM raw_runs WHERE date = %s AND digest GLOB %s)", literal(about.Run.Date), literal(about.Run.Digest[:12]+"*"))
	named := map[string]any{}
	for _, query := range queries.All() {
		// These feed the report's page, give no figure, and need a newer SQLite than Python often has.
		if strings.HasPrefix(query.Name, "page_") {
			continue
		}
		statement, err := queries.Statement(strings.ReplaceAll(query.SQL, ":run", thisRun))
		if err != nil {
			return nil, err
		}
		// Datasette looks for a table of the name first, and several views share theirs with a query.
		named["query_"+query.Name] = map[string]any{
			"title": query.Title, "description": query.Notes, "sql": statement, "params": append([]string{}, queries.Parameters(statement)...),
		}
	}
	return map[string]any{
		"title": about.Title, "description": about.Description,
		"databases": map[string]any{"census": map[string]any{"tables": tables, "queries": named}},
	}, nil
}
