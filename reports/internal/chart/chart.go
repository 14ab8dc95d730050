// Package chart draws SVG. Horizontal positions are percentages and text has a fixed size, so one drawing
// serves a phone, a desktop and a file. Every mark can be told apart without colour.
package chart

import (
	_ "embed"
	"fmt"
	"html"
	"strings"

	"mcpcensus/census/table"
)

// Style is the CSS that a page with inline charts needs.
//
//go:embed chart.css
var Style string

// Chart is a finished drawing.
type Chart struct {
	// Name is the stem of its file, and unique on a page.
	Name  string
	Title string
	// Summary gives the figures in words, for those who cannot see the drawing.
	Summary string

	height int
	body   strings.Builder
}

// Inline returns an element that fills the width of its parent.
func (c *Chart) Inline() string {
	return fmt.Sprintf(`<svg class="chart" width="100%%" height="%d" role="img" aria-label="%s">%s%s</svg>`,
		c.height, escape(c.Title+". "+c.Summary), "\n", &c.body)
}

// File returns a document that stands alone, with its title and background.
func (c *Chart) File() string {
	const width, margin, heading = 720, 20, 52
	height := heading + c.height + margin/2
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" class="chart" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img">
<title>%[3]s</title>
<desc>%[4]s</desc>
<style>
%[5]s</style>
<rect class="paper" width="100%%" height="100%%" rx="8"/>
<text class="heading" x="%[6]d" y="32">%[3]s</text>
<svg x="%[6]d" y="%[7]d" width="%[8]d" height="%[9]d">
%[10]s</svg>
</svg>
`, width, height, escape(c.Title), escape(c.Summary), Style, margin, heading, width-2*margin, c.height, &c.body)
}

func (c *Chart) draw(format string, args ...any) { fmt.Fprintf(&c.body, format+"\n", args...) }

func escape(text string) string { return html.EscapeString(table.ForTerminal(text)) }

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// Share writes a part of a whole as a whole percentage, which is 0% or 100% only if that is exact.
func Share(part, whole int) string {
	switch share := percent(part, whole); {
	case part > 0 && share < 1:
		return "<1%"
	case part < whole && share > 99:
		return ">99%"
	default:
		return fmt.Sprintf("%d%%", int(share+0.5))
	}
}

// Count writes a number with commas between its thousands.
func Count(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", Count(n/1000), n%1000)
}

// OutOf writes a count with its denominator.
func OutOf(part, whole int) string { return Count(part) + " of " + Count(whole) }
