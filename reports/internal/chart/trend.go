package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// Point is one census of a series.
type Point struct {
	Date                                    time.Time
	Servers, Declaring, Unresolved, Mention int
}

const (
	plotTop    = 48
	plotHeight = 200
	// The plot leaves room for the axis on its left, in percent of the width.
	plotLeft, plotWidth = 12.0, 85.0
)

// trend places points on a chart.
type trend struct {
	*Chart
	points []Point
	// ceiling is the share at the top of the plot.
	ceiling float64
}

// Trend draws the share of servers that declare hints over time, a band up to what the unresolved ones could
// add, and the text search. It needs two dates or more, in order.
func Trend(name, title string, points []Point) *Chart {
	t := trend{Chart: &Chart{Name: name, Title: title, height: plotTop + plotHeight + 26}, points: points, ceiling: 20}
	var summary []string
	for _, p := range points {
		t.ceiling = max(t.ceiling, 20*math.Ceil(percent(max(p.Declaring+p.Unresolved, p.Mention), p.Servers)/20))
		summary = append(summary, p.Date.Format(time.DateOnly)+": "+OutOf(p.Declaring, p.Servers))
	}
	t.Summary = strings.Join(summary, "; ") + "."
	t.legend()
	t.axes()
	t.lines()
	t.marks()
	return t.Chart
}

// x and y are in percent of the plot, from its top left.
func (t trend) x(p Point) float64 {
	first, last := t.points[0].Date, t.points[len(t.points)-1].Date
	return 100 * p.Date.Sub(first).Hours() / last.Sub(first).Hours()
}

func (t trend) y(count int, p Point) float64 { return 100 - 100*percent(count, p.Servers)/t.ceiling }

func (t trend) across(p Point) string { return fmt.Sprintf("%.2f%%", plotLeft+t.x(p)*plotWidth/100) }

func (t trend) legend() {
	t.draw(`<path class="line" d="M0 9H16"/><text class="quiet" x="21" y="13">Sets hints</text>`)
	t.draw(`<rect class="band" x="98" y="2" width="13" height="13"/><text class="quiet" x="116" y="13">Unresolved</text>`)
	t.draw(`<path class="line search" d="M200 9H216"/><text class="quiet" x="221" y="13">Text search</text>`)
}

func (t trend) axes() {
	for step := range 5 {
		y := plotTop + plotHeight - step*plotHeight/4
		t.draw(`<line class="grid" x2="100%%" y1="%[1]d" y2="%[1]d"/><text class="quiet" y="%d">%.0f%%</text>`, y, y-4, t.ceiling*float64(step)/4)
	}
	label := func(p Point, anchor string) {
		t.draw(`<text class="quiet" x="%s" y="%d" text-anchor="%s">%s</text>`, t.across(p), t.height-5, anchor, p.Date.Format(time.DateOnly))
	}
	label(t.points[0], "start")
	if middle := t.points[len(t.points)/2]; math.Abs(t.x(middle)-50) < 8 {
		label(middle, "middle")
	}
	label(t.points[len(t.points)-1], "end")
}

func (t trend) lines() {
	path := func(count func(Point) int) (corners []string) {
		for _, p := range t.points {
			corners = append(corners, fmt.Sprintf("%.2f,%.2f", t.x(p), t.y(count(p), p)))
		}
		return corners
	}
	lower, upper := path(func(p Point) int { return p.Declaring }), path(func(p Point) int { return p.Declaring + p.Unresolved })
	slices.Reverse(upper)
	t.draw(`<svg x="%g%%" y="%d" width="%g%%" height="%d" viewBox="0 0 100 100" preserveAspectRatio="none" overflow="visible">`,
		plotLeft, plotTop, plotWidth, plotHeight)
	t.draw(`<polygon class="band" points="%s"/>`, strings.Join(slices.Concat(lower, upper), " "))
	t.draw(`<polyline class="line search" points="%s"/>`, strings.Join(path(func(p Point) int { return p.Mention }), " "))
	t.draw(`<polyline class="line" points="%s"/></svg>`, strings.Join(lower, " "))
}

func (t trend) down(p Point) float64 { return plotTop + t.y(p.Declaring, p)*plotHeight/100 }

func (t trend) marks() {
	for _, p := range t.points {
		t.draw(`<circle class="yes" cx="%s" cy="%.1f" r="4"><title>%s: %s</title></circle>`,
			t.across(p), t.down(p), p.Date.Format(time.DateOnly), OutOf(p.Declaring, p.Servers))
	}
	first, last := t.points[0], t.points[len(t.points)-1]
	t.label(first, last, "start")
	t.label(last, first, "end")
}

// label writes a point's count on the side that the line does not head for.
func (t trend) label(p, other Point, anchor string) {
	baseline := t.down(p) + 20
	if t.down(other) > t.down(p) || baseline > plotTop+plotHeight {
		baseline = t.down(p) - 11
	}
	t.draw(`<text class="strong halo" x="%s" y="%.1f" text-anchor="%s">%s</text>`, t.across(p), baseline, anchor, OutOf(p.Declaring, p.Servers))
}
