package pipermail_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"errlore/app"
	"errlore/app/auth"
	"errlore/app/synced"
	"errlore/ingest/crawl"
	"errlore/ingest/crawl/crawltest"
	"errlore/ingest/forums/forumtest"
	"errlore/ingest/lists/listtest"
)

func withText(count listtest.Letter) map[string]string {
	files := pipermail(count, numbered)
	files[march+".txt.gz"] = listtest.MboxOf(0, count)
	return files
}

func TestTextVolumesKeepTheContract(t *testing.T) {
	t.Parallel()
	crawltest.Before(t, listtest.Serve(t, withText(9)).URL).Expect("/pipermail/hpc/", crawl.Options{}, 12)
}

func TestRemovedMailGoesOnlyAfterACompleteReading(t *testing.T) {
	w, into := listtest.Serve(t, withText(9)), forumtest.NewMemory()
	expect := func(files map[string]string, complete bool, want int) {
		t.Helper()
		w.Change(files, 0)
		if err := crawl.Read(t.Context(), w.URL+"/pipermail/hpc/", into.State, crawl.Options{}, into); (err == nil) != complete || len(into.Posts) != want {
			t.Fatalf("%d messages, want %d; %v", len(into.Posts), want, err)
		}
	}
	expect(withText(9), true, 9)
	broken := withText(7)
	delete(broken, march+"/thread.html")
	expect(broken, false, 9)
	broken[march+"/thread.html"] = "<html>Back soon</html>"
	expect(broken, false, 9)
	expect(withText(7), true, 7)
	if strings.Contains(string(into.State), "@example.org") {
		t.Errorf("the checkpoint holds a Message-ID: %s", into.State)
	}
}

func TestAVolumeThatHasLostAllItsMail(t *testing.T) {
	const index, april = "/pipermail/hpc/index.html", "/pipermail/hpc/2020-April.txt"
	listed := func(files map[string]string, more string) map[string]string {
		files[index] = `<html><a href="2020-April/thread.html">t</a>` + more
		files[april], files["/pipermail/hpc/2020-April/thread.html"] = listtest.MboxOf(0, 1), `<a href="date.html#start">date</a>`
		return files
	}
	const withMarch = `<a href="2020-March/thread.html">t</a>`
	emptied := listed(withText(0), withMarch)
	t.Run("is empty", func(t *testing.T) {
		listtest.ExpectRemoval(t, "/pipermail/hpc/", listed(withText(3), withMarch), emptied, 1, 2)
	})
	t.Run("is gone", func(t *testing.T) {
		listtest.ExpectRemoval(t, "/pipermail/hpc/", listed(withText(3), withMarch), listed(map[string]string{}, ""), 1, 2)
	})
	t.Run("is an empty text", func(t *testing.T) {
		texts := func(mbox string) map[string]string {
			return map[string]string{index: `<html><a href="2020-April.txt">a</a><a href="2020-March.txt">m</a>`, april: listtest.MboxOf(0, 1), march + ".txt": mbox}
		}
		listtest.ExpectRemoval(t, "/pipermail/hpc/", texts(listtest.MboxOf(1, 3)), texts(""), 1, 2)
	})
}

func TestALinkIsDeadAfterADayAndStillTriedEachWeek(t *testing.T) {
	files := pipermail(3, numbered)
	delete(files, march+"/000002.html")
	w := listtest.Serve(t, files)
	first, err := listtest.Try(t.Context(), w.URL+"/pipermail/hpc/", nil, crawl.Options{})
	if owing, ok := errors.AsType[*crawl.IncompleteError](err); !ok || owing.Owed != 1 {
		t.Fatalf("got %v", err)
	}
	pass := listtest.Days(t)
	pass(1.1)
	second := listtest.Read(t, "pipermail", w.URL+"/pipermail/hpc/", first.State)
	w.Change(pipermail(3, numbered), 0)
	pass(8)
	if got := listtest.Read(t, "pipermail", w.URL+"/pipermail/hpc/", second.State).IDs(); len(second.Ignored) != 1 || fmt.Sprint(got) != "[2@example.org]" {
		t.Errorf("passed over %q, and then read %q", second.Ignored, got)
	}
}

func TestAnEarlierReleasesVolumesAreReadAgain(t *testing.T) {
	files := withText(3)
	files["/pipermail/hpc/index.html"] = `<html><a href="2020-May.txt">1</a><a href="2020-April.txt">1</a><a href="2020-March.txt.gz">[ 1 KB ]</a>`
	files["/pipermail/hpc/2020-May.txt"], files["/pipermail/hpc/2020-April.txt"] = listtest.MboxOf(4, 5), listtest.MboxOf(3, 4)
	old := `{"engine":"pipermail","data":{"2020-March":{"read":3,"sum":1,"label":"size [ 1 KB ]"}}}`
	if got := listtest.Read(t, "pipermail", listtest.Serve(t, files).URL+"/pipermail/hpc/", []byte(old)).IDs(); len(got) != 5 {
		t.Errorf("read %q", got)
	}
}

func TestAnArchiveThatIsEmptyAllOverDeletesNothing(t *testing.T) {
	const index = `<html><a href="2020-April.txt">a</a><a href="2020-March.txt">m</a>`
	for name, after := range map[string]map[string]string{
		"empty texts":    {"/hpc/index.html": index, "/hpc/2020-March.txt": "", "/hpc/2020-April.txt": ""},
		"an empty index": {"/hpc/index.html": "<html>Back soon"},
	} {
		w := listtest.Serve(t, map[string]string{"/hpc/index.html": index, "/hpc/2020-March.txt": listtest.MboxOf(0, 3), "/hpc/2020-April.txt": listtest.MboxOf(3, 5)})
		into, pass := forumtest.NewMemory(), listtest.Days(t)
		for range 5 {
			if err := crawl.Read(t.Context(), w.URL+"/hpc/", into.State, crawl.Options{Reader: "pipermail"}, into); len(into.Posts) != 5 {
				t.Fatalf("%s: %d messages are left; %v", name, len(into.Posts), err)
			}
			w.Change(after, 0)
			pass(8)
		}
	}
}

func TestASourceKeepsCountingThePagesThatItIsWithout(t *testing.T) {
	files := pipermail(3, numbered)
	delete(files, march+"/000002.html")
	a, err := app.Open(t.Context(), app.Config{Data: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	if _, err := a.AddSource(t.Context(), auth.Operator, synced.Settings{Name: "hpc", URL: listtest.Serve(t, files).URL + "/pipermail/hpc/"}); err != nil {
		t.Fatal(err)
	}
	pass := listtest.Days(t)
	for _, want := range []string{"1 0", "0 1", "0 1"} {
		_, _ = a.Sync(t.Context(), "hpc", app.SyncOptions{}) // its status tells how it went
		sources, err := a.SyncedSources(t.Context(), auth.Operator)
		if err != nil || fmt.Sprint(sources[0].Owed, sources[0].Unavailable) != want {
			t.Fatalf("want %s owed and unavailable; got %+v, %v", want, sources, err)
		}
		pass(2)
	}
}
