package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"mcpcensus/census/lint"
	"mcpcensus/census/table"
)

func checkWriter(name string) (func(io.Writer, *checked) error, error) {
	switch format := table.Format(strings.ToLower(name)); format {
	case "text":
		return writeFindings, nil
	case "sarif":
		return func(w io.Writer, report *checked) error {
			return table.WriteJSON(w, lint.SARIF(report.Findings, version(), report.anchor))
		}, nil
	case table.JSON:
		return func(w io.Writer, report *checked) error { return table.WriteJSON(w, report) }, nil
	case table.Text, table.CSV, table.Markdown:
		return func(w io.Writer, report *checked) error { return findingRows(report.Findings).Write(w, format) }, nil
	}
	return nil, fmt.Errorf("the formats of check are text, json, sarif, table, csv and markdown, not %q", name)
}

// writeFindings prints lines that editors can jump to.
func writeFindings(w io.Writer, report *checked) error {
	out := bufio.NewWriter(w)
	for _, finding := range report.Findings {
		say(out, "%s: %s: %s [%s]", cmp.Or(place(finding.Location), report.Source.Name), finding.Level, finding.Message, finding.Rule)
		say(out, "    fix: %s", finding.Fix)
	}
	if len(report.Rules) > 0 {
		say(out, "")
	}
	for _, rule := range report.Rules {
		say(out, "[%s] %s", rule.ID, rule.Reason)
	}
	return out.Flush()
}

func findingRows(findings []lint.Finding) *table.Table {
	rows := &table.Table{Columns: []string{"location", "level", "rule", "tool", "message", "fix"}}
	for _, finding := range findings {
		rows.Add(place(finding.Location), string(finding.Level), finding.Rule, finding.Tool, finding.Message, finding.Fix)
	}
	return rows
}

func (c *checked) summary() string {
	counts := map[lint.Level]int{}
	for _, finding := range c.Findings {
		counts[finding.Level]++
	}
	text := fmt.Sprintf("Tools checked: %d (inventory %s, profile %s). Errors: %d, warnings: %d, notes: %d.",
		c.ToolsChecked, c.Inventory, c.Profile, counts[lint.Error], counts[lint.Warning], counts[lint.Note])
	if c.Baselined > 0 {
		text += fmt.Sprintf(" In the baseline: %d.", c.Baselined)
	}
	if c.Fixed > 0 {
		text += fmt.Sprintf(" Fixed since the baseline: %d; --update-baseline forgets them.", c.Fixed)
	}
	return text
}
