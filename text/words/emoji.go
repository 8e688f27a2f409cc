package words

import (
	"strings"

	"errlore/text/ascii"
)

// TrimEmoji drops the pictures that end a sentence, which a forum writes as ":slight_smile:". They look like code.
func TrimEmoji(text string) string {
	for ascii.Last(text) == ':' {
		last := ascii.LastField(text)
		if len(last) < len(":ok:") || last[0] != ':' || !emojiBytes.Only(last[1:len(last)-1]) {
			break
		}
		text = strings.TrimRight(text[:len(text)-len(last)], " \t\r\n")
	}
	return text
}

var emojiBytes = ascii.Word.With("+-")
