package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

const maxSeries = 1000

// dateChoice is one date or a series.
type dateChoice struct{ date, from, to, every string }

func dateFlags(cmd *cobra.Command) *dateChoice {
	var choice dateChoice
	flags := cmd.Flags()
	flags.StringVar(&choice.date, "date", "", "the census `date`, YYYY-MM-DD in UTC (default: yesterday, the last whole day)")
	flags.StringVar(&choice.from, "from", "", "the first `date` of a series; YYYY-MM means that month's first day")
	flags.StringVar(&choice.to, "to", "", "the `date` that a series does not pass (default: yesterday)")
	flags.StringVar(&choice.every, "every", "month", "the `step` of a series: day, week, month, quarter or year")
	cmd.MarkFlagsMutuallyExclusive("date", "from")
	cmd.MarkFlagsMutuallyExclusive("date", "to")
	cmd.MarkFlagsMutuallyExclusive("date", "every")
	return &choice
}

func (c dateChoice) dates(now time.Time) ([]time.Time, error) {
	if c.from == "" {
		if c.to != "" {
			return nil, errors.New("a series needs --from")
		}
		date, err := parseDate(c.date, now)
		return []time.Time{date}, err
	}
	from, err := parseDate(withDay(c.from), now)
	if err != nil {
		return nil, err
	}
	to, err := parseDate(withDay(c.to), now)
	if err != nil {
		return nil, err
	}
	if len(c.to) == len("2006-01") {
		to = earlier(to.AddDate(0, 1, -1), now)
	}
	return series(from, to, c.every)
}

func withDay(date string) string {
	if _, err := time.Parse("2006-01", date); err == nil {
		return date + "-01"
	}
	return date
}

// parseDate takes only spellings that begin with the year, since 01/02/2026 is two dates.
func parseDate(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return now.UTC().Truncate(24*time.Hour).AddDate(0, 0, -1), nil
	}
	date, err := time.Parse("2006-1-2", strings.NewReplacer("/", "-", ".", "-").Replace(strings.TrimSpace(text)))
	if err != nil {
		return date, fmt.Errorf("%q is not a date; write year, month and day, as in 2026-08-15", text)
	} else if date.After(now) {
		return date, fmt.Errorf("%s is in the future; today is %s in UTC", text, now.UTC().Format(time.DateOnly))
	}
	return date, nil
}

func series(from, to time.Time, every string) ([]time.Time, error) {
	step, ok := map[string][2]int{"day": {0, 1}, "week": {0, 7}, "month": {1, 0}, "quarter": {3, 0}, "year": {12, 0}}[strings.ToLower(every)]
	if !ok {
		return nil, fmt.Errorf("--every takes day, week, month, quarter or year, not %q", every)
	} else if to.Before(from) {
		return nil, errors.New("--to is before --from")
	}
	var dates []time.Time
	for i := range maxSeries + 1 {
		date := addMonths(from, i*step[0]).AddDate(0, 0, i*step[1])
		if date.After(to) {
			return dates, nil
		}
		dates = append(dates, date)
	}
	return nil, fmt.Errorf("a series has at most %d dates", maxSeries)
}

// addMonths stops at the end of a short month, where AddDate would run into the next.
func addMonths(date time.Time, months int) time.Time {
	lastDay := time.Date(date.Year(), date.Month()+time.Month(months+1), 0, 0, 0, 0, 0, time.UTC)
	return earlier(date.AddDate(0, months, 0), lastDay)
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
