package words

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// scanned writes an incidental token after "~", and a position after "@".
func scanned(text string) string {
	var tokens []string
	for token := range Scan(text) {
		tokens = append(tokens, []string{Word: "", Incidental: "~", Position: "@"}[token.Kind]+token.Text)
	}
	return strings.Join(tokens, " ")
}

func TestScan(t *testing.T) {
	for text, want := range map[string]string{
		"mpirun -np 4 ./a.out":                    "mpirun np ~4 a out",
		"openmpi-4.0.2rc3, libmpi.so.40.":         "openmpi 4.0.2rc3 libmpi so ~40",
		"/opt/app/grid.c:120:7: error":            "~opt ~app grid c @120 error",
		`File "x.py", line 12`:                    "File x py line @12",
		"12:34:56.789012 [n1:4411] pid 1234567":   "n1 pid",
		"#3 0x00007f10a2212b20 in f+0x4c":         "@b20 in f @x4c",
		"HRESULT 0x80070005, byte 0xa1, CS0246":   "HRESULT 0x80070005 byte ~0xa1 CS0246",
		"commit 1a2b3c4":                          "commit ~1a2b3c4",
		"id 123e4567-e89b-12d3-a456-426614174000": "id",
		"key dGhpcyBpcyB0ZXh0IGluIGJhc2U2NA9x":    "key",
		"\x1b[1;31merror\x1b[0m":                  "error",
		"g++ -std=c++11 i++":                      "g++ std c++11 i++",
		"‘größe’ ?pkg? 错误x \xff_ __":              "größe pkg 错 误 x",
	} {
		if got := scanned(text); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestTerms(t *testing.T) {
	for word, want := range map[string]string{
		"Linking":     "link",
		"dgemm_":      "dgemm",
		"MPI_Init":    "mpi_init mpi init",
		"IOException": "ioexcept io except",
		"Rf_mkString": "rf_mkstring rf mkstring mk string",
		"mvapich2":    "mvapich2 mvapich",
		"c++11":       "c++11 c++",
		"GPUs":        "gpus",
		"4.0.2rc3":    "4.0.2rc3",
		"0x80070005":  "0x80070005",
	} {
		if got := strings.Join(append([]string{Term(word)}, Parts(word)...), " "); got != want {
			t.Errorf("%s: got %s, want %s", word, got, want)
		}
	}
}

// checkTerms checks what an engine is promised of terms.
func checkTerms(t interface{ Errorf(string, ...any) }, text string) {
	for token := range Scan(text) {
		for _, term := range append(Parts(token.Text), Term(token.Text)) {
			if term == "" || len(term) > maxTerm || !utf8.ValidString(term) || strings.ContainsFunc(term, unicode.IsSpace) {
				t.Errorf("%q gives the term %q", text, term)
			}
		}
	}
}

func TestAnyTextGivesSoundTerms(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "Bc", "_", "1", ".", "0x", "++", ":", " ", "\n", "é", "İ", "错", "\xff", "\x1b[", strings.Repeat("é", 33)})
	rapid.Check(t, func(t *rapid.T) { checkTerms(t, strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")) })
}

func FuzzScan(f *testing.F) {
	f.Add("#0 0x7f in MPI_Init é at /a/b.c:12 c++11")
	f.Add("0x0000___")
	f.Fuzz(func(t *testing.T, text string) { checkTerms(t, text) })
}

func TestTellingLeavesOutWhatEveryoneSays(t *testing.T) {
	want := []uint32{Hash("firewal"), Hash("mpi"), Hash("mpi_init")}
	slices.Sort(want)
	if got := Telling("Please check the 2 firewalls before you call MPI_Init, and the firewall again."); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTrimEmoji(t *testing.T) {
	for text, want := range map[string]string{
		"Nice! :slight_smile:":   "Nice!",
		"It runs :+1: :tada:":    "It runs",
		":wink:":                 "",
		"Try this:":              "Try this:",
		"It is in frob::detail:": "It is in frob::detail:",
		"Set it to ::":           "Set it to ::",
	} {
		if got := TrimEmoji(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
