package figure

import (
	"fmt"
	"slices"
	"time"

	"errlore/app"
	"errlore/corpus"
)

// Chart is drawn in SVG, in units of one bar across and one count up.
type Chart struct {
	// Title says what is counted, and Part which of those are drawn darker.
	Title, Part string
	Bars        []bar
}

type bar struct {
	Label       string
	Count, Part int
}

// Most is the height of the tallest bar.
func (c Chart) Most() int {
	return max(1, slices.MaxFunc(c.Bars, func(a, b bar) int { return a.Count - b.Count }).Count)
}

// Last is the bar on the right.
func (c Chart) Last() bar { return c.Bars[len(c.Bars)-1] }

// Reports counts threads by month, or by year when they span more than two years.
func Reports(threads []*corpus.Record) Chart {
	const fewestBars, mostBars = 12, 40
	month := func(r *corpus.Record) int { return 12*r.Started.UTC().Year() + int(r.Started.UTC().Month()) - 1 }
	dated := slices.DeleteFunc(slices.Clone(threads), func(r *corpus.Record) bool { return r.Started.IsZero() })
	if len(dated) == 0 {
		return Chart{}
	}
	slices.SortFunc(dated, func(a, b *corpus.Record) int { return a.Started.Compare(b.Started) })
	first, last := month(dated[0]), month(dated[len(dated)-1])
	c, months, layout := Chart{Title: "Reports by month", Part: "solved"}, 1, "Jan 2006"
	if last-first >= 24 {
		c.Title, months, layout = "Reports by year", 12, "2006"
	}
	c.Bars = make([]bar, min(max(last/months-first/months+1, fewestBars), mostBars))
	start := last/months - len(c.Bars) + 1
	for i := range c.Bars {
		c.Bars[i].Label = time.Date(0, time.Month((start+i)*months+1), 1, 0, 0, 0, 0, time.UTC).Format(layout)
	}
	for _, thread := range dated {
		b := &c.Bars[max(0, month(thread)/months-start)]
		if b.Count++; thread.Status().Solved() {
			b.Part++
		}
	}
	return c
}

func Usage(days []app.Day) Chart {
	c := Chart{Title: fmt.Sprintf("Searches in the last %d days", len(days)), Part: "recognised"}
	for _, day := range days {
		c.Bars = append(c.Bars, bar{day.Date.Format("2 Jan"), day.Searches(), day.Known})
	}
	return c
}
