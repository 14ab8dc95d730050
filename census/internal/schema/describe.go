package schema

import (
	"context"
	"database/sql"
	"regexp"
	"strings"
)

// Object is a table or a view, with the descriptions that the comments in its statement give.
type Object struct {
	Name, Description string
	View              bool
	Columns           []Column

	comments map[string]string
	reads    []string
}

// Column is a column of an Object. Type is empty for one that a view computes.
type Column struct{ Name, Type, Description string }

var (
	heading     = regexp.MustCompile(`^.*? -- (.*)`)
	tableColumn = regexp.MustCompile(`(?m)^ +"?(\w+)"? .*? -- (.*)`)
	viewColumn  = regexp.MustCompile(`(?m)^ +.*?"?(\w+)"?,? -- (.*)`)
	source      = regexp.MustCompile(`(?:FROM|JOIN) "?(\w+)`)
)

// Describe returns the tables and views in the order of their creation. A column without a comment of its own
// takes that of the column it comes from.
func Describe(ctx context.Context, db *sql.DB) ([]*Object, error) {
	rows, err := db.QueryContext(ctx, `SELECT o.name, o.type = 'view', o.sql, c.name, c.type
		FROM main.sqlite_schema o, pragma_table_info(o.name, 'main') c
		WHERE o.name NOT GLOB 'sqlite_*' AND o.name NOT GLOB 'goose_*' ORDER BY o.rowid, c.cid`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var objects []*Object
	byName := map[string]*Object{}
	for rows.Next() {
		var object Object
		var column Column
		var statement string
		if err := rows.Scan(&object.Name, &object.View, &statement, &column.Name, &column.Type); err != nil {
			return nil, err
		}
		if byName[object.Name] == nil {
			object.parse(statement)
			byName[object.Name], objects = &object, append(objects, &object)
		}
		byName[object.Name].Columns = append(byName[object.Name].Columns, column)
	}
	for _, object := range objects {
		for i := range object.Columns {
			object.Columns[i].Description = object.comment(object.Columns[i].Name, byName)
		}
	}
	return objects, rows.Err()
}

func (o *Object) parse(statement string) {
	if match := heading.FindStringSubmatch(statement); match != nil {
		o.Description = match[1]
	}
	pattern, twin := tableColumn, "raw_computed_"+strings.TrimPrefix(o.Name, "raw_")
	if o.View {
		pattern, twin = viewColumn, "raw_"+strings.TrimPrefix(o.Name, "raw_computed_")
	}
	o.comments, o.reads = map[string]string{}, []string{twin}
	for _, match := range pattern.FindAllStringSubmatch(statement, -1) {
		o.comments[match[1]] = match[2]
	}
	for _, match := range source.FindAllStringSubmatch(statement, -1) {
		o.reads = append(o.reads, match[1])
	}
}

// comment searches the nearest objects first: o, the table or view of the same name, and then what those read.
func (o *Object) comment(column string, byName map[string]*Object) string {
	seen := map[string]bool{}
	for queue := []string{o.Name}; len(queue) > 0; queue = queue[1:] {
		if next := byName[queue[0]]; next != nil && !seen[next.Name] {
			if text, ok := next.comments[column]; ok {
				return text
			}
			seen[next.Name], queue = true, append(queue, next.reads...)
		}
	}
	return ""
}
