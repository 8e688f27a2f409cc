package ui

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"
	"unicode/utf16"

	"errlore/api/wire"
	"errlore/app"
	"errlore/app/auth"
	"errlore/corpus"
	"errlore/internal/errtest"
)

func TestOnlyASureRemedyIsTheFix(t *testing.T) {
	s := plainSite(t)
	long := "Write sizes in GiB. " + strings.Repeat("Mind the units. ", 60) + "That is all."
	s.as(auth.Curator).get("/threads/"+s.open+"/curate").press("Save the resolution", "text", long)
	sure := s.visitor().search(quotaError).want(200, "Known error, with a fix.", "That is all.").lacks("tidied report")
	if label, matched := sure.Find(".fix.sure h2").Text(), sure.Find(".fix .matched p").Text(); label != "The fix" || matched != quotaError {
		t.Errorf("the card is headed %q, and matched %q", label, matched)
	}
}

func TestThePageShowsTheAnswerAsItIs(t *testing.T) {
	s := plainSite(t)
	s.addThread(app.ImportOptions{}, "Plot job dies", post{ID: "k", Text: "My plot job ends with:\n\nKilled"},
		post{ID: "k/1", Author: "Lou", Text: "Use the small colour map.", Accepted: true})
	for _, paste := range []string{gridError, quotaError, "Killed", "how do I load a module in the job script", "libgridio.so.4: undefined symbol"} {
		answer, page := s.answer(paste), s.visitor().search(paste)
		shown := [...]any{page.Find("h1").Text(), page.Find(".fix").Length(), page.Find(".fix.sure").Length() == 1, page.Find(".fix .matched p").Length()}
		if want := [...]any{answer.Headline, len(answer.Remedies), answer.Sure(), len(answer.Remedies)}; shown != want {
			t.Errorf("for %q the page shows %v, want %v", paste, shown, want)
		}
	}
	s.visitor().search("Killed").want(200, "Plot job dies", "answer accepted").lacks("colour map", "badge accepted")
	question := s.visitor().search("how do I load a module in the job script").want(200, "regrid will not start")
	if own := question.Find(".verdict, .side, .heading, .badge, .report").Text(); strings.Contains(strings.ToLower(own), "error") {
		t.Errorf("a plain question is called an error: %s", own)
	}
}

func TestAThreadMarksItsFurtherAdvice(t *testing.T) {
	thread := &corpus.Thread{Messages: make([]corpus.Message, 5)}
	thread.Resolution.MessageID = "fix"
	sound, slight := corpus.Merit{Message: 0.9}, corpus.Merit{Message: 0.2}
	thread.Remedies = []corpus.Remedy{
		{MessageID: "a", Position: 1, Merit: sound}, {MessageID: "a", Position: 1, Merit: sound}, {MessageID: "b", Position: 2, Merit: slight},
		{MessageID: "fix", Position: 3, Merit: sound}, {MessageID: "c", Position: 4, Merit: sound}, {Position: 5, Merit: sound},
	}
	if further := furtherRemedies(thread, thread.Posts()); len(further) != 2 || further[0].Position != 1 || further[1].Position != 4 {
		t.Errorf("the further remedies are %+v", further)
	}
}

func TestEachStateOfASearch(t *testing.T) {
	v := plainSite(t).visitor()
	known := v.search(gridError).want(200, "by Sam Sample on 1 Mar 2024", "Worked there")
	if command := known.Find(".fix .code pre").Text(); command != "module load gridio/3" {
		t.Errorf("the command to copy is %q", command)
	}
	known.follow("Read the whole message").want(200, "What solved this thread", "Confirmedby Pat Sample")
	v.search(quotaError).want(200, "Quota report fails", "unsolved", "Still stuck?")
	report := v.search("/home/lee/runs/tide.f90:12: Error: wibble tensor underflow").want(200, "Nothing is known").Find(".report[open] pre").Text()
	if !strings.Contains(report, "wibble tensor underflow") || strings.Contains(report, "lee") {
		t.Errorf("the report is %q", report)
	}
	v.search(" \n").want(422, "There is nothing to search for")
	v.get("/search?q=regrid").want(200, "regrid will not start")
}

func (v visitor) upload(content []byte) reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	errtest.Got(errtest.Got(form.CreateFormFile("file", "job.out"))(v.t).Write(content))(v.t)
	errtest.Check(v.t, form.Close())
	request := errtest.Got(http.NewRequest(http.MethodPost, v.url+"/search", &body))(v.t)
	request.Header.Set("Content-Type", form.FormDataContentType())
	return v.send(request)
}

func gzipped(t *testing.T, content string) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	errtest.Got(w.Write([]byte(content)))(t)
	errtest.Check(t, w.Close())
	return packed.Bytes()
}

func TestALogFileIsSearchedAsItWasSaved(t *testing.T) {
	v, log := plainSite(t).visitor(), "starting the job\n"+gridError+"\n"
	windows := "\uFEFF" + strings.ReplaceAll(log, "\n", "\r\n")
	wide := errtest.Got(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(windows))))(t)
	for _, file := range [][]byte{[]byte(log), []byte(windows), wide, gzipped(t, log)} {
		if box := v.upload(file).want(200, "module load gridio/3").Find("#query").Text(); box != log {
			t.Errorf("the box holds %q", box)
		}
	}
	long := strings.Repeat("step done\n", app.MaxPaste/8)
	for _, page := range []reply{v.upload([]byte(long + log + long)), v.upload(gzipped(t, long+log)), v.search(long + log)} {
		page.want(200, "too long to search whole", "module load gridio/3")
	}
	v.upload(bytes.Repeat(gzipped(t, strings.Repeat("\x00", app.MaxUpload/64)), 65)).want(413, "128 MiB")
	v.upload(gzipped(t, log)[:30]).want(422, "is damaged")
}

func TestFiltersAndPagesArePosted(t *testing.T) {
	s := plainSite(t)
	for i := range 12 {
		s.addThread(app.ImportOptions{Source: "forum"}, fmt.Sprint("Report ", i), post{ID: fmt.Sprint("r", i), Text: fmt.Sprint("Try ", i, ":\n\n", gridError)})
	}
	first := s.visitor().search(gridError).want(200, "13 results in all", "forum 12", "Page 1 of 2")
	if second := first.press("Next").want(200, "Page 2 of 2"); second.Find("ol.list > li").Length() != 3 || second.Request.URL.RawQuery != "" {
		t.Errorf("the second page is at %s: %s", second.Request.URL, second.words())
	}
	first.press("Apply filters", "source", "users").lacks("Report ").press("Clear").want(200, "13 results in all")
	first.press("Apply filters", "after", "2024-03-01", "before", "2024-03-02").want(200, "regrid will not start")
	first.press("Apply filters", "after", "2024-03-01", "before", "2024-03-01").want(200, "none can have started both")
	first.press("Apply filters", "after", "March").want(422, "is not a date", gridError)
}

func TestALongThreadIsPagedAndItsLinksHold(t *testing.T) {
	s := plainSite(t)
	id := s.addThread(app.ImportOptions{}, "Long", manyPosts(130)...)
	v, link := s.visitor(), permalink(id, &s.thread(id).Messages[95])
	first := v.get("/threads/" + id).lacks("Remark 40.")
	if page := first.Find("#m95").Parent().Text(); page != "3" {
		t.Errorf("#m95 leads to page %q", page)
	}
	v.get(link).want(200, "Remark 95.", "Page 3 of 4")
	s.as(auth.Curator).get("/threads/"+id+"?page=2").press("Split here").want(200, "79 messages")
	v.get(link).want(200, "Remark 95.", "51 messages")
}

func manyPosts(count int) []post {
	posts := make([]post, count)
	for i := range posts {
		posts[i] = post{ID: fmt.Sprint("p", i), Author: fmt.Sprint("Author ", i%7), Text: fmt.Sprintf("Remark %d.", i)}
	}
	return posts
}

func TestLicensedTextIsAttributed(t *testing.T) {
	s := plainSite(t)
	const line = "OSError: tape robot refused cartridge label during recall"
	id := s.addThread(app.ImportOptions{Source: "answers.example.org"}, "Recall fails", post{ID: "l", Text: line},
		post{ID: "l/1", Author: "Lou", Text: "Relabel the cartridge.", Accepted: true, License: "CC BY-SA 4.0", URL: "https://answers.example.org/a/1"})
	for _, page := range []reply{s.visitor().search(line), s.visitor().get("/threads/" + id)} {
		fix := page.want(200, "by Lou", "CC BY-SA 4.0").Find(".fix")
		if fix.Find(`[href="https://creativecommons.org/licenses/by-sa/4.0/"], [href="https://answers.example.org/a/1"]`).Length() != 2 {
			t.Errorf("%s lacks the licence's link or the origin's", page.Request.URL)
		}
	}
}

func TestWhatMachinesRead(t *testing.T) {
	s := plainSite(t)
	v, address := s.visitor(), s.url+"/threads/"+s.solved
	var markup qaPage
	errtest.Check(t, json.Unmarshal([]byte(v.get("/threads/"+s.solved).Find(`[type="application/ld+json"]`).Text()), &markup))
	if markup.Type != "QAPage" || !strings.Contains(markup.Question.Accepted.Text, "module load") {
		t.Errorf("the markup is %+v", markup)
	}
	var feed atomFeed
	if errtest.Check(t, xml.Unmarshal([]byte(v.get("/feed.atom").body), &feed)); len(feed.Entries) != 1 || feed.Entries[0].ID != address {
		t.Errorf("the feed is %+v", feed)
	}
	var threads sitemap
	if errtest.Check(t, xml.Unmarshal([]byte(v.get("/sitemap.xml?part=1").body), &threads)); len(threads.Pages) != 2 || threads.Pages[1] != (sitemapEntry{address, "2024-03-01"}) {
		t.Errorf("the sitemap is %+v", threads)
	}
	v.get("/errors").follow("libgridio").want(200, "Shown in 1 thread, 1 solved", "module load gridio/3", "Mar 2024")
}

func TestTwoCuratorsGetAConflictAndKeepTheirWords(t *testing.T) {
	s := plainSite(t)
	path := "/threads/" + s.open + "/curate"
	late := s.as(auth.Curator).get(path)
	s.as(auth.Admin).get(path).press("Save the resolution", "text", "Use **GiB**.", "fixed", "Open MPI 4.1.2, 5.0.1").want(200, "Verified fix", "openmpi 4.1.2 openmpi 5.0.1")
	late.press("Preview", "text", "Use TiB.").press("Save the resolution").want(409, "Someone else has changed", "Use GiB.", "Use TiB.").
		press("Save the resolution").want(200, "Use TiB.").by.get("/admin/audit").want(200, "Wrote a resolution: Use TiB.")
}

func TestMergeRedirectsAndCanBeUndone(t *testing.T) {
	s := plainSite(t)
	curator := s.as(auth.Curator)
	curator.get("/threads/"+s.open+"/curate").press("Merge", "target", s.url+"/threads/"+s.solved+"?page=1#m2").want(200, "4 messages")
	if at := s.visitor().get("/threads/" + s.open).Request.URL.Path; at != "/threads/"+s.solved {
		t.Errorf("the retired id leads to %s", at)
	}
	curator.get("/admin/audit").press("Undo").want(200, "undone by curator")
	s.visitor().get("/threads/"+s.open).want(200, "Quota report fails", "1 message")
}

func TestFeedbackQueuesAFixButLeavesItsStatus(t *testing.T) {
	s := plainSite(t)
	s.visitor().search(gridError).press("This did not help").want(200, "Thank you", "Confirmed fix")
	s.as(auth.Curator).get("/admin/review").want(200, "1 said it did not help").press("Reject it").want(200, "Nothing is waiting")
	if status := s.thread(s.solved).Resolution.Status; status != corpus.Open {
		t.Errorf("the rejected fix is %s", status)
	}
}

func TestPublishAndErase(t *testing.T) {
	s := plainSite(t)
	admin := s.as(auth.Admin)
	admin.get("/threads/"+s.open+"/curate").follow("Publish a cleaned copy").want(200, quotaError).press("Publish", "text", "Write sizes in GiB.").want(200, "is published")
	s.visitor().search(quotaError).want(200, "with a fix", "Write sizes in GiB.")
	admin.get("/admin/erase").press("Show what would go", "address", "nobody@example.org").want(422, "No stored message matches")
	plan := admin.get("/threads/"+s.solved).follow("Erase").press("Show what would go").want(200, "1 message in 1 thread", "That worked")
	plan.press("Erase for good").want(200, "What would be erased").press("Erase for good", "sure", "on").want(200, "Erased: 1 message")
	s.visitor().get("/threads/"+s.solved).want(200, "2 messages").lacks("That worked")
}

func TestTokensAndSources(t *testing.T) {
	s := plainSite(t)
	admin := s.as(auth.Admin)
	secret := admin.get("/admin/tokens").press("Make the token", "label", "bot", "scope", "read").Find(".secret pre").Text()
	errtest.Got(s.app.Auth.Bearer(t.Context(), secret))(t)
	admin.get("/admin/tokens").lacks(secret).press("Revoke").want(200, "There are no tokens")
	admin.get("/admin/sources").press("Add and sync", "url", t.TempDir()).want(422).
		press("Add and sync", "url", s.host+"/archive", "name", "news").want(200, "news").press("Sync now").want(200, "Queued").
		press("Stop syncing", "purge", "on").want(200, "0 messages would be deleted").press("Go ahead").want(200, "news is removed")
	plan := admin.get("/admin/sources").press("Make it staff-only").want(200, "would become staff-only")
	s.visitor().get("/threads/" + s.solved).want(200)
	plan.press("Go ahead").want(200, "users is now staff-only: 4 messages changed")
	s.visitor().get("/threads/" + s.solved).want(404)
}

func TestThanksAreGivenOnce(t *testing.T) {
	s := plainSite(t)
	v := s.visitor()
	thanked := v.search(gridError).press("This fixed it").want(200, "Thank you")
	v.get(thanked.Request.URL.RequestURI()).want(200).lacks("Thank you")
}

func TestALogPastTheRateLimitIsNotUnpacked(t *testing.T) {
	s := newTestSite(t, app.Config{RateLimit: 2}, Options{})
	v, damaged := s.visitor(), []byte("\x1f\x8b\x08 not gzip after all")
	page := v.upload([]byte(gridError)).want(200, "module load gridio/3")
	v.upload(damaged).want(422, "is damaged")
	v.upload(damaged).want(429, "try again")
	page.press("Find the fix", "query", quotaError).want(429, quotaError)
}

func TestListsCountThePostsThatAThreadShows(t *testing.T) {
	s := plainSite(t)
	s.push(app.ImportOptions{Source: "mesh"}, scrubbedThread)
	list := s.visitor().get("/threads?source=mesh").want(200, "3 messages")
	cards := list.follow("Linking the mesher").want(200, "3 messages").Find(".message").Length()
	if heading := wire.NewHeading(&s.thread(s.find("Linking the mesher")).Record); cards != 3 || heading.Posts != 3 || heading.Length != 4 {
		t.Errorf("there are %d cards, and the API says %+v", cards, heading)
	}
}

func TestCuratingADuplicateSaysWhoseFixLeads(t *testing.T) {
	s := plainSite(t)
	curator := s.as(auth.Curator)
	curator.get("/threads/"+s.open+"/curate").lacks("Readers are led").press("Mark duplicate", "target", s.solved).
		follow("Curate this thread").want(200, "Readers are led to regrid will not start first", "takes its place")
}

func TestAdviceThatWasRecoveredNamesItsCardsAuthor(t *testing.T) {
	thread := &corpus.Thread{Messages: []corpus.Message{{ID: "lost", Author: "Lee Sample"}, {ID: "quote", Recovered: true}}}
	thread.Remedies = []corpus.Remedy{{MessageID: "quote", Position: 1, Status: corpus.Confirmed, Merit: corpus.Merit{Passage: 1, Message: 1, Worked: 1, Fix: 1}}}
	if further := furtherRemedies(thread, []corpus.Post{{Lost: true, Recovered: []int{1}}}); len(further) != 1 || further[0].Writer != "Lee Sample" {
		t.Errorf("the advice is %+v", further)
	}
}
