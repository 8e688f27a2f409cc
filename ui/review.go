package ui

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"time"

	"errlore/app"
	"errlore/corpus"
)

type review struct {
	app.Review
	Fix *fix
	// Message names the message that confirming would mark, if there is one.
	Message string
	// Focused is the entry that the keys act on. Then is the query that moves the focus on from this one.
	Focused bool
	Then    string
}

func (v *visit) reviewQueue() error {
	const size = 10
	page, err := fetchPage(v, "/admin/review", size, func(offset, limit int) ([]app.Review, error) {
		return v.app.ReviewQueue(v.ctx, v.actor, offset, limit)
	})
	if err != nil {
		return err
	}
	queue, data := page.Items, listPage[review]{Pager: page.Pager}
	focus := v.focusIn(queue, page.Pager.Number)
	for i, waiting := range queue {
		then := url.Values{"page": {strconv.Itoa(page.Pager.Number)}, "at": {strconv.Itoa(i)}}
		if i+1 < len(queue) {
			then.Set("on", queue[i+1].Record.ID)
		}
		item := review{Review: waiting, Focused: i == focus, Then: "?" + then.Encode()}
		if item.Fix, err = v.fixOf(waiting.Record); err != nil {
			return err
		}
		if item.Fix != nil && item.Fix.Status != corpus.Curated && !item.Fix.Obsolete {
			item.Message = item.Fix.MessageName
		}
		data.Items = append(data.Items, item)
	}
	return v.render("review", head{Title: "Review queue"}, data)
}

// focusIn returns the entry to go on with: one that was just refused, else the one that came next, else
// the one that has taken the place of the last.
func (v *visit) focusIn(queue []app.Review, page int) int {
	wanted := cmp.Or(v.c.Param("id"), v.query("on"))
	if named := slices.IndexFunc(queue, func(r app.Review) bool { return r.Record.ID == wanted }); named >= 0 {
		return named
	}
	if emptied := page < v.page(); emptied {
		return len(queue) - 1
	}
	at, _ := strconv.Atoi(v.query("at"))
	return min(max(at, 0), len(queue)-1)
}

func (v *visit) review() error {
	back := "/admin/review?" + v.c.Request.URL.RawQuery
	if v.field("action") == "dismiss" {
		if err := v.app.Dismiss(v.ctx, v.actor, v.c.Param("id")); err != nil {
			return err
		}
		return v.report(back, "Taken off the queue until people ask for it again.")
	}
	if err := v.decide(); err != nil {
		return err
	}
	return v.report(back, decided)
}

type missesPage struct {
	Misses []app.Miss
	Off    bool
	Days   int
}

func (v *visit) misses() error {
	misses, err := v.app.Misses(v.ctx, v.actor)
	if err != nil {
		return err
	}
	return v.render("misses", head{Title: "Errors that found nothing"}, missesPage{misses, v.app.Config().NoMisses, int(app.MissLifetime / (24 * time.Hour))})
}
