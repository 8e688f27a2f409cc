package ui

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"errlore/app"
	"errlore/app/auth"
	"errlore/corpus"
	"errlore/internal/errtest"
)

func newBrowser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WindowSize(1200, 900),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, expire := context.WithTimeout(context.Background(), 2*time.Minute)
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stop(); expire() })
	return ctx
}

// browser takes one step at a time, so that a failure names its line.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	errtest.Check(b.t, chromedp.Do(b.ctx, steps...))
}

// until waits for an expression to be true on a page that has loaded, across navigations.
func (b browser) until(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+expression+`)`)); holds {
			return
		}
	}
	shown, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`location.href + "\n" + document.body.innerText`))
	b.t.Fatalf("never true: %s\n%s", expression, shown)
}

// leave runs a statement that navigates. It is put off, since a page that has gone cannot say that it ran.
func (b browser) leave(statement string) {
	b.t.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[int](`setTimeout(() => { `+statement+` }, 50)`))
	errtest.Check(b.t, err)
}

func (b browser) sees(selector, words string) {
	b.t.Helper()
	b.until(`document.querySelector(` + strconv.Quote(selector) + `)?.innerText.includes(` + strconv.Quote(words) + `)`)
}

func (b browser) search(s *testSite, paste string) {
	b.t.Helper()
	b.do(chromedp.Navigate(s.url+"/"), chromedp.SetValue("#query", paste), chromedp.Click("button[name=fresh]"))
}

func TestInChromium(t *testing.T) {
	ctx := newBrowser(t)
	s := newTestSite(t, app.Config{}, Options{Prefix: "/help"})

	t.Run("paste, fix, thread and back", func(t *testing.T) {
		b := browser{t, ctx}
		b.search(s, gridError)
		b.sees(".fix .code", "module load gridio/3")
		b.do(chromedp.Click(".fix .copy"))
		b.sees("#announcer", "Copied")
		b.do(chromedp.Click(".feedback [value=no]"))
		b.sees(".feedback", "marked it for review")
		b.do(chromedp.Click(".fix .links a"))
		b.sees(".message:has(:target)", "Sam Sample")
		b.leave(`history.back()`)
		b.sees("h1", "Known error")
		b.until(`location.search === ""`)
	})

	t.Run("choose a log file", func(t *testing.T) {
		b, log := browser{t, ctx}, filepath.Join(t.TempDir(), "job.out")
		errtest.Check(t, os.WriteFile(log, []byte(quotaError), 0o600))
		b.do(chromedp.Navigate(s.url+"/"), chromedp.SetUploadFiles("input[type=file]", []string{log}))
		b.sees(".list", "Quota report fails")
	})

	t.Run("an anchor on a later page", func(t *testing.T) {
		b, id := browser{t, ctx}, s.addThread(app.ImportOptions{}, "Long", manyPosts(130)...)
		b.leave(`location.href = "` + s.url + "/threads/" + id + `#m95"`)
		b.sees(".message:target", "Remark 95.")
	})

	t.Run("log in, curate and see it in search", func(t *testing.T) {
		b := browser{t, ctx}
		s.addUser("cam", auth.Curator)
		b.do(chromedp.Navigate(s.url+"/threads/"+s.open+"/curate"), chromedp.SendKeys("#name", "cam"), chromedp.SendKeys("#password", password+"\r"))
		b.sees("main", "Write the resolution")
		b.do(chromedp.SetValue("#text", "Write <size> in GiB:\n\n```\nquota set 5GiB\n```"), chromedp.Click(".actions .primary"))
		b.sees(".notice", "Saved")
		b.search(s, quotaError)
		b.sees(".fix.sure", "Write <size> in GiB")
		b.sees(".fix .code", "Copy")

		b.do(chromedp.Navigate(s.url + "/admin/review"))
		b.sees(".queue :focus", "regrid will not start")
		b.do(chromedp.KeyEvent("y"))
		b.sees(".queue", "Nothing is waiting")
		if status := s.thread(s.solved).Resolution.Status; status != corpus.Curated {
			t.Errorf("the confirmed fix is %s", status)
		}
	})
}
