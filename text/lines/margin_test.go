package lines

import (
	"strings"
	"testing"
)

func TestDedent(t *testing.T) {
	for text, want := range map[string]string{
		"    a\n\n  b\n \n   c": "  a\n\nb\n\n c", " \ta\n  b": "\ta\n b", "all:\n\tmake": "all:\n\tmake", "": "",
	} {
		if got := strings.Join(Dedent(strings.Split(text, "\n")), "\n"); got != want {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
}

func TestOnlyTheMarksOfAFenceGo(t *testing.T) {
	for line, want := range map[string]bool{"```": true, "  ```c++\n": true, "````": true, "```./configure": false, "```make all": false, "   ~~~": false, "```x```": false} {
		if IsFenceMark(line) != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}
