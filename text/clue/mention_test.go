package clue

import (
	"slices"
	"strings"
	"testing"
)

const usage = `Usage: pack [OPTION]... FILE
  -k, --keep-going     go on if a file cannot be read
      --on=ERROR       what to do: Permission denied is
                       unknown to older servers
  -u NAME, --undefined NAME
                       Start with undefined reference to NAME
`

func TestMentionsAreNoErrors(t *testing.T) {
	for _, text := range []string{
		usage,
		"[INFO] [radio] built with toolkit 3.1-unknown",
		"  * Fixed a Segmentation fault in the reader\n    when the header is missing\n  * invalid sizes: now refused",
		"Add a viewer\nFix packaging error due to missing files (PR-69)",
		"- [Error: the class](doc/error.md)",
		"  BAD_HANDLE,   /* Invalid argument.  */",
		"1..2\nok 1 - error: bad input is refused\nok 2 - cannot open",
		"  ✓ throws TypeError: no such key (1 ms)",
		"Volume: 33489.18 (error: -0.06%)\nL2 error: 1.2e-08",
		"-- Looking for windows.h - not found\n-- Configuring done",
	} {
		if errors := Read(text).Errors; len(errors) > 0 {
			t.Errorf("Read(%q) = %+v", text, errors)
		}
	}
}

func TestErrorsAmongMentions(t *testing.T) {
	for text, want := range map[string]string{
		"pack: unrecognized option '--fast'\n" + usage:              "pack: unrecognized option '--fast'",
		usage + "pack: error: a FILE is required":                   "pack: error: a FILE is required",
		"  ✓ opens\n    Could not open display :0":                  "Could not open display :0",
		"- Updated R, and then:\n  Error in f(x) : no method for x": "Error in f(x) : no method for x",
		"-O2  -g -c a.c\n  undefined reference to `solve'":          "undefined reference to `solve'",
		"Error: 3.5 is no whole number":                             "Error: 3.5 is no whole number",
	} {
		if got := firstError(text); got != want {
			t.Errorf("Read(%q): first error %q, want %q", text, got, want)
		}
	}
}

func TestAnotherSpeakerIsNotJoined(t *testing.T) {
	const full = "Fortran runtime error: Bad real number in item 1 of list input"
	for next := range strings.Lines(`job.sh: line 2: 26440 Killed   ./model
Killed
zsh: killed     ./model
sh: 1: plot: not found
srun: Terminating StepId=2.0
cp: cannot stat 'out.nc': No such file or directory
(base) pat@node01:~/run$ ls
real	0m1.003s
=>> PBS: job killed: walltime 3642 exceeded limit 3600`) {
		if errors := Read(full + "\n" + next).Errors; !slices.ContainsFunc(errors, func(e Error) bool { return e.Text == full }) {
			t.Errorf("before %q: %+v", next, errors)
		}
	}
}
