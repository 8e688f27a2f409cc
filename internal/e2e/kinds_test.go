package e2e_test

import (
	"strings"
	"testing"

	"errlore/api/wire"
	"errlore/corpus"
	"errlore/internal/e2e"
)

const (
	spoolSection = "## Spool\n\nA large job may fail with:\n\n```\nsolver: error: lattice spool exhausted on rank 3 while packing halo cells\n```\n\nSet `LATTICE_SPOOL=4096` in the job script.\n"
	otherErrors  = "## Viewer\n\nIf you get a `command not found` error for meshview, load the mesh module.\n\n## Space\n\nThe error \"Halo quota exceeded\" means that you must delete old halo files.\n\n## Why does the compiler say error: wedge.h: No such file or directory when I build?\n\nYou need to install the wedge-dev package.\n\n## Python\n\nYou will see this error:\n\n```\nTraceback (most recent call last):\nValueError: halo too thin\n```\n\nUse a halo of two cells.\n\n## Queues\n\nThe debug queue takes short jobs.\n"
	spoolPaste   = "solver: error: lattice spool exhausted on rank 71 while packing halo cells"
	spoolTickets = "Summary,Issue key,Status,Reporter,Description,Comment\nJob dies,HPC-1,Done,Pat,\"It says\nmesher: fatal: wedge table overflow in block 4\",05/Mar/24 10:00 AM;Sam;Raised WEDGE_MAX to 900 for your project.\n"
)

func remediesFor(t *testing.T, home *e2e.Home, paste string) []wire.Remedy {
	return e2e.Decode[wire.Reply](t, home.Run("", "search", "--json", "--no-guide", paste).Stdout).Remedies
}

func TestDocumentationGivesRemedies(t *testing.T) {
	t.Parallel()
	home := e2e.New(t)
	home.Write("guide/faq.md", "# FAQ\n\n"+spoolSection+otherErrors)
	contains(t, home.Run("", "ingest", "guide").Stderr, "--kind docs")
	home.Must("ingest", "--kind", "docs", "--published-at", "https://docs.example.org/", "guide")
	contains(t, home.Must("search", spoolPaste), "The fix", "the site's documentation", "LATTICE_SPOOL", "FAQ › Spool", "https://docs.example.org/faq/#spool")
	for paste, want := range map[string]string{
		"bash: meshview: command not found": "mesh module", "tar: out/a.h5: Cannot write: Halo quota exceeded": "old halo files",
		"Traceback (most recent call last):\n  File \"a.py\", line 3, in <module>\nKeyError: 'the wedge is unknown'": "",
		"./grid.c:3:10: fatal error: wedge.h: No such file or directory":                                             "wedge-dev",
		"./grid.c:3:10: fatal error: limits.h: No such file or directory":                                            "",
		"bash: gcc: command not found": "", "solver: error: rank 3 cannot read its cells": "", "debug queue short jobs": "",
	} {
		got := remediesFor(t, home, paste)
		wrongFirst := len(got) > 0 && !strings.Contains(got[0].Excerpt, want)
		if (len(got) == 0) != (want == "") || wrongFirst {
			t.Errorf("%q gave %+v", paste, got)
		}
	}

	exported, other := home.Must("export"), e2e.New(t)
	other.Must("ingest", other.Write("all.jsonl", exported))
	equal(t, "the second export", other.Must("export"), exported)
	equal(t, "the status after an export", remediesFor(t, other, spoolPaste)[0].Status, corpus.Documented)

	home.Write("guide/faq.md", "# FAQ\n\n"+strings.Replace(spoolSection, "4096", "8192", 1))
	home.Must("ingest", "--kind", "docs", "guide")
	contains(t, remediesFor(t, home, spoolPaste)[0].Excerpt, "8192")
	equal(t, "the sections left", strings.Count(home.Must("export"), "\n"), 1)
}

func TestConfiguredFolderAndMapping(t *testing.T) {
	t.Parallel()
	home := e2e.New(t)
	home.Write("guide/faq.md", spoolSection)
	config := home.Write("site.toml", "[[source]]\nkind = \"docs\"\nurl = \"guide\"\n\n[[tickets]]\nname = \"desk\"\nid = \"Nr\"\ntitle = \"Betreff\"\n")
	home.Must("--config", config, "sync")
	contains(t, remediesFor(t, home, spoolPaste)[0].Excerpt, "LATTICE_SPOOL")
	table := home.Write("desk.csv", "Nr;Betreff\n7;Drucker\n")
	contains(t, home.Run("", "ingest", table).Stderr, `"Nr", "Betreff"`)
	contains(t, home.Must("--config", config, "ingest", table), "1 stored")
}

func TestTicketsAreStaffOnlyUnlessMadePublic(t *testing.T) {
	t.Parallel()
	home := e2e.New(t)
	contains(t, home.Run("", "ingest", home.Write("jira.csv", spoolTickets)).Stderr, "staff-only")
	equal(t, "the public export", home.Must("export"), "")

	other := e2e.New(t)
	other.Must("ingest", "--trusted", other.Write("all.jsonl", home.Must("export", "--all")))
	contains(t, other.Must("export", "--all"), `"kind":"ticket"`, `"status":"confirmed"`, `"staff":true`)

	open := e2e.New(t)
	notes := open.Write("desk.csv", "number,short_description,description,work_notes\nINC1,Slow,It is slow.,The user is always wrong.\n")
	contains(t, open.Run("", "ingest", "--public", open.Write("jira.csv", spoolTickets), notes).Stderr, "internal note")
	contains(t, open.Must("search", "mesher: fatal: wedge table overflow in block 9"), "WEDGE_MAX", "the ticket was resolved with this note")
	if strings.Contains(open.Must("export", "--all"), "always wrong") {
		t.Error("an internal note was stored")
	}
}

func TestInternalNotesStayWithTheStaffWhenTheirSourceIsMadePublic(t *testing.T) {
	t.Parallel()
	const issues = "Issue ID,URL,Title,State,Description,Author,Author Username,Confidential,Created At (UTC)\n7,,Breach,Open,A secret hole.,Pat,pat,"
	home, restored := e2e.New(t), e2e.New(t)
	home.Must("ingest", "--name", "desk",
		home.Write("notes.csv", "number,short_description,description,work_notes\nINC1,Slow,It is slow.,A secret opinion.\n"),
		home.Write("marked.csv", issues+"Yes,\n"),
		home.Write("comments.json", `{"bugs": {"7": {"comments": [{"id": 71, "bug_id": 7, "creator": "sam", "creation_time": "2024-03-05T09:15:00Z", "is_private": false, "text": "A secret hole."},
			{"id": 72, "bug_id": 7, "creator": "sam", "creation_time": "2024-03-06T09:15:00Z", "is_private": false, "text": "A secret patch."}]}}}`))
	home.Must("ingest", "--name", "desk", home.Write("unmarked.csv", issues+",\n"))
	restored.Must("ingest", "--trusted", restored.Write("all.jsonl", home.Must("export", "--all")))
	for _, each := range []*e2e.Home{home, restored} {
		contains(t, each.Must("source", "visibility", "--yes", "desk", "public"), "1 message will become public", "3 internal or confidential messages will stay")
		public := each.Must("export")
		if contains(t, public, "It is slow."); strings.Contains(public, "secret") || strings.Contains(public, "Breach") {
			t.Errorf("the public can read %s", public)
		}
		contains(t, each.Must("export", "--all"), "secret opinion", "secret hole", "secret patch")
	}
}

func TestATicketThatBecomesConfidentialIsTakenDown(t *testing.T) {
	t.Parallel()
	export := func(confidential string) string {
		return "Issue ID,Title,State,Description,Author,Confidential\n7,Breach,Open,A secret hole.,Pat," + confidential + "\n8,Slow,Open,It is slow.,Sam,No\n"
	}
	home := e2e.New(t)
	home.Must("ingest", "--public", home.Write("before.csv", export("No")))
	contains(t, home.Must("export"), "A secret hole.")
	home.Must("ingest", "--public", home.Write("after.csv", export("Yes")))
	public := home.Must("export")
	if contains(t, public, "It is slow."); strings.Contains(public, "secret") {
		t.Errorf("the public can read %s", public)
	}
}
