package reports

import (
	"bytes"
	"strings"
	"text/template"

	"mcpcensus/census/table"
	"mcpcensus/reports/internal/assets"
	"mcpcensus/reports/internal/chart"
)

func renderMarkdown(doc *document) ([]byte, error) {
	layout, err := template.New("").Funcs(template.FuncMap{
		"text":   table.ForMarkdown,
		"count":  chart.Count,
		"method": func() string { return assets.Method },
		"table": func(rows *table.Table) (string, error) {
			var out strings.Builder
			err := rows.Write(&out, table.Markdown)
			return out.String(), err
		},
	}).Parse(assets.Markdown)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = layout.Execute(&out, doc)
	return out.Bytes(), err
}
