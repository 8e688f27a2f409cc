package clue

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"errlore/text/ascii"
	"errlore/text/trace"

	"pgregory.net/rapid"

	"errlore/text"
)

func eachLine(text string, change func(i int, line string) string) string {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = change(i, line)
	}
	return strings.Join(lines, "\n") + "\n"
}

func prefixed(prefix string) func(string) string {
	return func(text string) string {
		return eachLine(text, func(_ int, line string) string { return prefix + line })
	}
}

// wrapped breaks lines at spaces, as a mailer does.
func wrapped(width int) func(string) string {
	return func(output string) string {
		return eachLine(text.Plain(output), func(_ int, line string) string {
			var out []string
			for len(line) > width {
				cut := strings.LastIndexByte(line[:width+1], ' ')
				if indent := ascii.Spaces.Skip(line, 0); cut <= indent {
					if cut = indent + len(ascii.Before(line[indent:], " ")); cut == len(line) {
						break
					}
				}
				out, line = append(out, strings.TrimRight(line[:cut], " ")), ascii.TrimLeft(line[cut:])
			}
			return strings.Join(append(out, line), "\n")
		})
	}
}

var damages = map[string]func(string) string{
	"crlf":              strings.NewReplacer("\n", "\r\n").Replace,
	"bom":               func(text string) string { return "\ufeff\n\n" + text },
	"no-break spaces":   strings.NewReplacer("  ", "\u00a0 ").Replace,
	"lost curly quotes": strings.NewReplacer("‘", "?", "’", "?").Replace,
	"no indentation": func(text string) string {
		return eachLine(text, func(_ int, line string) string { return ascii.TrimLeft(line) })
	},
	"colour": func(text string) string {
		return eachLine(text, func(_ int, line string) string { return "\x1b[1;31m" + line + "\x1b[0m" })
	},
	"quoted":               prefixed("> "),
	"quoted thrice":        prefixed(">> > "),
	"timestamps":           prefixed("2024-03-12T09:14:00.123Z "),
	"bracketed timestamps": prefixed("[2024-03-12 09:14:00] "),
	"syslog":               prefixed("Mar 12 09:14:00 node01 job[4711]: "),
	"srun labels":          prefixed("12: "),
	"mpirun tags":          prefixed("[1,3]<stderr>:"),
	"pdsh":                 prefixed("node07: "),
	"repeated":             func(text string) string { return strings.Repeat(text+"\n", 5) },
	"buried":               func(text string) string { return buildNoise(80) + text + buildNoise(80) },
	"wrapped at 72":        wrapped(72),
	"wrapped at 76":        wrapped(76),
	"wrapped and quoted":   func(text string) string { return prefixed("> ")(wrapped(70)(text)) },
	"ranks interleaved": func(text string) string {
		return eachLine(text, func(_ int, line string) string { return fmt.Sprintf("[rank0]: %s\n[rank1]: %[1]s", line) })
	},
}

// gist is what damage must not change: the first error and the first trace.
func gist(clues Clues) (key, frames string) {
	if len(clues.Errors) > 0 {
		key = clues.Errors[0].Key
	}
	if len(clues.Traces) > 0 {
		frames = clues.Traces[0].names()
	}
	return key, frames
}

func TestDamageChangesNothing(t *testing.T) {
	for _, name := range fixtureNames(t) {
		text := fixture(t, name)
		wantKey, wantFrames := gist(Read(text))
		for kind, damage := range damages {
			key, frames := gist(Read(damage(text)))
			if key != wantKey {
				t.Errorf("%s, %s: key %q, want %q", name, kind, key, wantKey)
			}
			if frames != wantFrames {
				t.Errorf("%s, %s: frames %q, want %q", name, kind, frames, wantFrames)
			}
		}
	}
}

func TestLostLineBreaks(t *testing.T) {
	for _, name := range []string{
		"gdb", "gdb-cxx", "gdb-full", "gfortran-bounds", "openmpi", "ucx", "glibc-cxx", "sanitizer", "valgrind", "java", "python", "python-chained",
		"node", "go", "dotnet", "written-ucx-lines", "lldb", "kernel-oops",
	} {
		text := fixture(t, name)
		wantKey, want := gist(Read(text))
		key, got := gist(Read(strings.Join(strings.Fields(text), " ")))
		if got != want || !strings.Contains(key, wantKey) {
			t.Errorf("%s: key %q, frames %q; want %q, %q", name, key, got, wantKey, want)
		}
	}
}

func TestCutOffStartOrEnd(t *testing.T) {
	text := fixture(t, "gdb")
	for part, want := range map[string]string{
		text[strings.Index(text, "#1")-9:]:  "post_edge_exchange < step_wavefield < main",
		text[:strings.Index(text, "#2")+12]: "copy_edge_cells < post_edge_exchange",
		strings.Replace(text, "#2", "---Type <return> to continue, or q <return> to quit---\n#2", 1):         "copy_edge_cells < post_edge_exchange < step_wavefield < main",
		strings.Replace(text, "#2", "--Type <RET> for more, q to quit, c to continue without paging--#2", 1): "copy_edge_cells < post_edge_exchange < step_wavefield < main",
	} {
		if _, got := gist(Read(part)); got != want {
			t.Errorf("frames of %q = %q, want %q", part, got, want)
		}
	}
}

// checkBounds runs everything on a text, and checks what the store relies on.
func checkBounds(t interface{ Fatalf(string, ...any) }, text string) {
	clues := Read(text)
	if len(clues.Errors) > maxErrors || len(clues.Traces) > maxTraces || len(clues.Versions) > 12 {
		t.Fatalf("too many clues:\n%s", describe(clues))
	}
	keys := map[string]bool{}
	for _, e := range clues.Errors {
		if e.Key == "" || keys[e.Key] || len(e.Text) > maxErrorText {
			t.Fatalf("bad error %+v", e)
		}
		keys[e.Key] = true
	}
	for _, frames := range clues.Traces {
		if len(frames) == 0 || len(frames) > trace.MaxFrames {
			t.Fatalf("trace of %d frames", len(frames))
		}
	}
	if out := describe(clues) + Telling(text); !utf8.ValidString(out) {
		t.Fatalf("invalid UTF-8 in %q", out)
	}
	IsFrame(text)
	IsError(text)
}

func TestSplicedFixturesStayInBounds(t *testing.T) {
	var pieces []string
	for _, name := range fixtureNames(t) {
		pieces = append(pieces, strings.SplitAfter(fixture(t, name), "\n")...)
	}
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 60).Draw(t, "pieces") {
			start := rapid.IntRange(0, len(piece)).Draw(t, "start")
			text.WriteString(piece[start:rapid.IntRange(start, len(piece)).Draw(t, "end")] + rapid.SampledFrom([]string{"", "\n", " "}).Draw(t, "glue"))
		}
		checkBounds(t, text.String())
	})
}

func TestHugePastesStayInBounds(t *testing.T) {
	for name, text := range hugePastes(128 << 10) {
		t.Run(name, func(t *testing.T) { checkBounds(t, text) })
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range fixtureNames(f) {
		text := fixture(f, name)
		f.Add(ascii.Head(text, 800))
	}
	f.Fuzz(func(t *testing.T, text string) { checkBounds(t, text) })
}
