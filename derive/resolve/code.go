package resolve

import (
	"strings"

	"errlore/text/lines"
	"errlore/text/prose"
)

// goesOnCoding reports whether a line that follows code belongs to it: an indented one, or a
// heading in a program's output, such as "loaded modules:".
func goesOnCoding(raw, line string) bool {
	const longestHeading = 48
	heading := strings.HasSuffix(line, ":") && len(line) > len("then:") && len(line) < longestHeading && !prose.StartsCapitalised(line) && cuesOf(line)&^negation == 0
	return heading || lines.IsSetOff(raw)
}
