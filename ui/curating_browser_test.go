package ui

import (
	"fmt"
	"strconv"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"errlore/app"
	"errlore/app/auth"
	"errlore/internal/errtest"
	"errlore/search"
)

// countSearches runs the server's own tasks, and returns once it counts what is searched for.
func (s *testSite) countSearches() {
	var serving sync.WaitGroup
	serving.Go(func() { s.app.Serve(s.t.Context()) })
	s.t.Cleanup(serving.Wait)
	for s.app.Searches(search.None) == 0 {
		s.answer("zzyzx")
	}
}

func TestCuratingInChromium(t *testing.T) {
	ctx, s := newBrowser(t), plainSite(t)
	s.countSearches()
	s.addUser("cam", auth.Curator)
	b := browser{t, ctx}
	b.do(chromedp.Navigate(s.url+"/admin"), chromedp.SendKeys("#name", "cam"), chromedp.SendKeys("#password", password+"\r"))
	b.sees("h1", "Dashboard")

	t.Run("the queue's keys go on from where they were", func(t *testing.T) {
		b := browser{t, ctx}
		for i := range 12 {
			id := s.addThread(app.ImportOptions{}, fmt.Sprint("Waiting ", i, "."), post{ID: fmt.Sprint("w", i), Text: "Any news?"})
			errtest.Check(t, s.app.Feedback(t.Context(), auth.Actor{Client: id}, id, false))
		}
		queue := errtest.Got(s.app.ReviewQueue(t.Context(), auth.Operator, 0, 20))(t)
		b.do(chromedp.Navigate(s.url + "/admin/review"))
		for place, key := range "jjss" {
			b.isOn(queue[place].Record.Title)
			b.do(chromedp.KeyEvent(string(key)))
		}
		b.isOn(queue[4].Record.Title)
		for _, skipped := range queue[2:4] {
			errtest.Check(t, s.app.Feedback(t.Context(), auth.Actor{Client: "again"}, skipped.Record.ID, false))
		}
		b.do(chromedp.Navigate(s.url + "/admin/review?page=2"))
		for _, last := range queue[10:] {
			b.isOn(last.Record.Title)
			b.do(chromedp.KeyEvent("s"))
		}
		b.isOn(queue[9].Record.Title)
	})

	t.Run("a fix on a duplicate leads, with its versions", func(t *testing.T) {
		b := browser{t, ctx}
		b.do(chromedp.Navigate(s.url+"/threads/"+s.open+"/curate"), chromedp.SetValue("#duplicate", s.solved), chromedp.Click("[value=duplicate]"))
		b.sees(".fix", "From another thread")
		b.do(chromedp.Navigate(s.url+"/threads/"+s.open+"/curate"), chromedp.SetValue("#text", "Upgrade."),
			chromedp.SetValue("#fixed", "v4.1.5 and 5.0.1"), chromedp.Click("[name=preview]"))
		b.sees(".refused", "Which product is “4.1.5” of?")
		b.do(chromedp.SetValue("#fails", "Open MPI 4.1.2-4.1.4"), chromedp.Click("[name=preview]"))
		b.sees(".preview", "openmpi 4.1.2 to 4.1.4")
		b.do(chromedp.Click("form:has(#text) .primary"))
		b.sees(".fix .facts", "openmpi 5.0.1")
		b.search(s, "Open MPI 4.1.3\n"+quotaError)
		b.sees(".fix.sure", "you have openmpi 4.1.3; fixed in 4.1.5")
	})

	t.Run("another message borrows no confirmation", func(t *testing.T) {
		b := browser{t, ctx}
		b.do(chromedp.Navigate(s.url+"/threads/"+s.solved), chromedp.Click("#m0 [value=mark-fix]"))
		b.sees(".fix header", "Verified fix")
		b.until(`!document.querySelector(".fix .facts").innerText.includes("Confirmed")`)
	})

	t.Run("from a miss to a known issue, edited and undone", func(t *testing.T) {
		b := browser{t, ctx}
		const paste = "OSError: tape robot jammed for user 'lee' at slot 7031"
		b.search(s, paste)
		b.sees("h1", "Nothing is known")
		b.do(chromedp.Navigate(s.url+"/admin/misses"), chromedp.Click(".table .button"))
		b.sees("h1", "Write a known issue")
		b.do(chromedp.SetValue("#text", "Reset the robot."), chromedp.Click(".actions .primary"))
		b.sees(".notice", "is published")
		b.do(chromedp.Click(".side .primary"))
		b.sees("h1", "Edit a known issue")
		b.do(chromedp.SetValue("#text", "Reset the arm."), chromedp.Click(".actions .primary"))
		b.sees(".fix", "Reset the arm.")
		b.search(s, paste)
		b.sees(".fix.sure", "Reset the arm.")
		b.do(chromedp.Navigate(s.url + "/admin/misses"))
		b.sees(".table", "None is waiting")

		b.do(chromedp.Navigate(s.url + "/admin/audit"))
		for undone := range 2 {
			b.do(chromedp.Click(".entries button"))
			b.until(fmt.Sprint(`document.querySelectorAll(".undone").length === `, undone+1))
		}
		s.visitor().get("/threads").want(200).lacks("tape robot")
	})
}

// isOn waits for the entry of the queue that the keys would act on.
func (b browser) isOn(title string) {
	b.t.Helper()
	b.until(`document.activeElement.ariaLabel === ` + strconv.Quote(title))
}
