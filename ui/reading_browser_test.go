package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"errlore/app"
	"errlore/internal/errtest"
)

// tap touches the middle of an element where it is when the finger comes down.
func (b browser) tap(selector string) {
	b.t.Helper()
	b.until(`document.querySelector(` + strconv.Quote(selector) + `)`)
	at := errtest.Got(chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64](`(element => {
		element.scrollIntoView({block: "nearest"});
		const box = element.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(document.querySelector(`+strconv.Quote(selector)+`))`)))(b.t)
	b.do(chromedp.TapXY(at[0], at[1]))
}

func TestOnATouchScreen(t *testing.T) {
	b, s := browser{t, newBrowser(t)}, newTestSite(t, app.Config{}, Options{Demo: true})
	s.addThread(app.ImportOptions{Source: "forum"}, "No gridio", post{ID: "f", Text: gridError})
	b.do(chromedp.EmulateViewport(390, 800, chromedp.EmulateMobile, chromedp.EmulateTouch))
	for _, button := range []string{".examples button", "button[name=fresh]"} {
		b.do(chromedp.Navigate(s.url+"/"), chromedp.SetValue("#query", gridError), chromedp.Focus("#query"))
		b.until(`matchMedia("(pointer: coarse)").matches`)
		b.tap(button)
		b.until(`location.pathname === "/search"`)
	}
	b.until(`document.querySelector(".filters").getBoundingClientRect().bottom < innerHeight && document.documentElement.scrollWidth <= 390`)
	b.tap(".filters > summary")
	b.until(`document.querySelector(".filters").open`)
	b.tap("[name=source][value=forum]")
	b.until(`document.querySelector("[name=source][value=forum]").checked`)
	b.tap("#apply")
	b.sees(".heading", "1 result in all")
}

const scrubbedThread = `From lee@example.org Fri Mar  1 20:48:30 2024
From: Lee Sample <lee@example.org>
Date: Fri, 01 Mar 2024 20:48:30 +0000
Subject: Linking the mesher
Message-ID: <s1@example.org>

An embedded and charset-unspecified text was scrubbed...
Name: not available
URL: <https://lists.example.org/attachments/20240301/1/attachment.pl>

From sam@example.org Fri Mar  1 21:00:00 2024
From: Sam Sample <sam@example.org>
Date: Fri, 01 Mar 2024 21:00:00 +0000
Subject: Re: Linking the mesher
Message-ID: <s2@example.org>
In-Reply-To: <s1@example.org>

On 1 March 2024 at 14:48, Lee Sample wrote:
> How do I link the mesher against the grid library on the new cluster?

Put this into your Makefile:

` + makefile + `

From lee@example.org Fri Mar  1 22:00:00 2024
From: Lee Sample <lee@example.org>
Date: Fri, 01 Mar 2024 22:00:00 +0000
Subject: Re: Linking the mesher
Message-ID: <s3@example.org>
In-Reply-To: <s2@example.org>

An embedded and charset-unspecified text was scrubbed...
Name: not available
URL: <https://lists.example.org/attachments/20240301/3/attachment.pl>
`

const makefile = "## the headers and libraries that the grid solver is to be built with\nGRIDLIBS := \t$(shell gridconfig --libs)"

func TestReadingInChromium(t *testing.T) {
	ctx, s := newBrowser(t), plainSite(t)
	otherSpelling := strings.Replace(gridError, "./regrid", "/opt/bin/tide", 1)
	forum := s.addThread(app.ImportOptions{Source: "forum"}, "No gridio", post{ID: "f", Text: otherSpelling})

	t.Run("one card for each post, with its lines", func(t *testing.T) {
		b := browser{t, ctx}
		s.push(app.ImportOptions{Source: "users"}, scrubbedThread)
		b.do(chromedp.Navigate(s.url + "/threads/" + s.find("Linking the mesher") + "#m0"))
		b.sees(".message:has(:target)", "How do I link the mesher")
		b.sees(".message:has(:target)", "20:48")
		b.until(`document.querySelectorAll(".message").length === 3`)
		b.until(`document.querySelector(".message .code pre").textContent === ` + strconv.Quote(makefile))
		b.until(`document.querySelector(".message:last-of-type .lost a").href.endsWith("/3/attachment.pl")`)
	})

	t.Run("a result leads to its remedy", func(t *testing.T) {
		b := browser{t, ctx}
		b.search(s, gridError)
		b.sees(".list", "Go to the fix")
		b.do(chromedp.Click("ol.list .lead"))
		b.sees(".message:target", "module load gridio/3")
	})

	t.Run("filters keep their choices, and say what they leave out", func(t *testing.T) {
		b := browser{t, ctx}
		b.search(s, gridError)
		b.sees(".heading", "2 results in all")
		b.do(chromedp.Click("[name=source][value=forum]"), chromedp.Click("#apply"))
		b.sees(".heading", "1 result in all")
		b.sees(".filters", "users")
		b.do(chromedp.Click(".filters details summary"), chromedp.SetValue("#product", "tidegen"), chromedp.Click("#apply"))
		b.sees(".verdict", "none names “tidegen”")
		b.do(chromedp.Click(".verdict button"))
		b.sees(".heading", "2 results in all")
	})

	t.Run("an error's page is headed by the line that was clicked", func(t *testing.T) {
		b := browser{t, ctx}
		for id, line := range map[string]string{forum: otherSpelling, s.solved: gridError} {
			b.do(chromedp.Navigate(s.url+"/threads/"+id), chromedp.Click(".line a"))
			b.sees("h1.mono", line)
		}
	})

	t.Run("the latest first", func(t *testing.T) {
		b := browser{t, ctx}
		b.do(chromedp.Navigate(s.url + "/threads?source=users"))
		b.until(`(dates => dates.length === 3 && dates.join() === dates.toSorted().reverse().join())([...document.querySelectorAll(".list time")].map(t => t.dateTime))`)
		b.until(`document.querySelector(".list time").dateTime.includes("T22:00")`)
	})

	t.Run("a log over the limit", func(t *testing.T) {
		b, log := browser{t, ctx}, filepath.Join(t.TempDir(), "job.out")
		errtest.Check(t, os.WriteFile(log, []byte(strings.Repeat("step done\n", app.MaxPaste/8)+quotaError), 0o600))
		b.do(chromedp.Navigate(s.url+"/"), chromedp.SetUploadFiles("input[type=file]", []string{log}))
		b.sees(".list", "Quota report fails")
		b.sees(".notice", "too long to search whole")
	})
}

func TestCappedCountsSaySo(t *testing.T) {
	s := plainSite(t)
	var threads strings.Builder
	for i := range 105 {
		fmt.Fprintf(&threads, `{"id": "r%d", "messages": [{"id": "r%[1]d/0", "text": "Try %[1]d:\n\n%s"}]}`+"\n", i, quotaError)
	}
	s.push(app.ImportOptions{Source: "forum"}, threads.String())
	s.visitor().search(quotaError).want(200, "the best 100; there may be more", "unsolved 100+").lacks("in all")
}
