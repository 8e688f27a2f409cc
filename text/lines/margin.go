package lines

import "strings"

// Dedent takes off the indentation that all the lines share. Blank ones do not count, and come back empty.
func Dedent(lines []string) []string {
	shared, found := "", false
	for _, line := range lines {
		margin := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		switch {
		case margin == line:
		case !found:
			shared, found = margin, true
		default:
			for !strings.HasPrefix(margin, shared) {
				shared = shared[:min(len(shared)-1, len(margin))]
			}
		}
	}
	dedented := make([]string, len(lines))
	for i, line := range lines {
		if strings.TrimLeft(line, " \t") != "" {
			dedented[i] = line[len(shared):]
		}
	}
	return dedented
}
