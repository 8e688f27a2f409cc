package docs

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"errlore/internal/lazy"
	textlines "errlore/text/lines"
)

// maxRSTDepth bounds how far blocks are read inside one another. What lies deeper is kept as it is written.
const maxRSTDepth = 32

var (
	directive = lazy.Regexp(`^\.\. +([\w:-]+) ?::\s*(.*)`)
	option    = lazy.Regexp(`^:[\w -]+:(?: |$)`)
	bullet    = lazy.Regexp(`^(?:[-*+•]|\(?(?:\d+|#)[.)])(?: +|$)`)
	tableRule = lazy.Regexp(`^(?:\+[-=+]+\+|=+(?: +=+)+)$`)
	// inline matches a literal, a role or a link, emphasis, and an escape.
	inline   = lazy.Regexp("``(.+?`*)``|(:[\\w:+-]+:)?`([^`]+)`(_{0,2})|\\*\\*(\\S.*?)\\*\\*|\\B\\*(\\w[^*]*)\\*\\B|\\\\(.)")
	target   = lazy.Regexp(`^(.*?)\s*<([^<>]+)>$`)
	notASCII = lazy.Regexp(`[^a-z0-9]+`)
)

// rst writes reStructuredText as HTML. It knows the structure that decides what a section says, and
// not the directives of every extension: the text of one that it does not know is kept.
type rst struct {
	strings.Builder
	// styles holds the ways in which headings are underlined, in the order of their levels.
	styles []string
}

func rstPage(source, name string) (page, error) {
	var r rst
	lines := strings.Split(source, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(expandIndent(line, 8), " \t")
	}
	r.blocks(lines, 0)
	return page{html: r.String(), title: name, anchor: rstAnchor}, nil
}

// rstAnchor is the anchor that Sphinx gives a heading.
func rstAnchor(heading string) string {
	return strings.TrimRight(strings.TrimLeft(notASCII().ReplaceAllString(strings.ToLower(heading), "-"), "-0123456789"), "-")
}

func (r *rst) blocks(lines []string, depth int) {
	if depth > maxRSTDepth {
		r.code(lines)
		return
	}
	for len(lines) > 0 {
		lines = r.block(lines, depth)
	}
}

// block writes the block that some lines start with, and returns the rest.
func (r *rst) block(lines []string, depth int) (rest []string) {
	first := lines[0]
	if first == "" {
		return lines[1:]
	}
	if size := r.heading(lines); size > 0 {
		return lines[size:]
	}
	var body []string
	switch marker := bullet().FindString(first); {
	case first[0] == ' ':
		body, rest = indented(lines)
		r.blocks(body, depth+1)
	case first == ".." || strings.HasPrefix(first, ".. "):
		body, rest = indented(lines[1:])
		r.directive(first, body, depth)
	case tableRule().MatchString(first):
		body, rest = untilBlank(lines)
		r.table(body)
	case isAdornment(first) && len(first) > 3:
		rest = lines[1:]
	case marker != "":
		body, rest = indented(lines[1:])
		r.WriteString("<ul><li>")
		r.blocks(append([]string{first[len(marker):]}, body...), depth+1)
		r.WriteString("</li></ul>")
	default:
		rest = r.paragraph(lines)
	}
	return rest
}

// heading writes the heading that some lines start with, and counts its lines.
func (r *rst) heading(lines []string) (size int) {
	var style, title string
	switch {
	case len(lines) > 2 && isAdornment(lines[0]) && lines[1] != "" && isAdornment(lines[2]) && lines[0][0] == lines[2][0]:
		style, title, size = lines[0][:2], lines[1], 3
	case len(lines) > 1 && lines[0][0] != ' ' && isAdornment(lines[1]) && len(lines[1]) >= min(len([]rune(lines[0])), 4):
		style, title, size = lines[1][:1], lines[0], 2
	default:
		return 0
	}
	if !slices.Contains(r.styles, style) {
		r.styles = append(r.styles, style)
	}
	fmt.Fprintf(r, "<h%d>%s</h%[1]d>", min(slices.Index(r.styles, style)+1, 6), inlineHTML(title))
	return size
}

func isAdornment(line string) bool {
	return len(line) > 1 && strings.Contains("=-~^\"'`#*+:._", line[:1]) && strings.Trim(line, line[:1]) == "" && line != "::" && line != ".."
}

// paragraph also writes the literal block that a closing "::" announces.
func (r *rst) paragraph(lines []string) (rest []string) {
	end := 1
	for end < len(lines) && lines[end] != "" && lines[end][0] != ' ' {
		end++
	}
	for i := range end {
		lines[i] = strings.TrimPrefix(lines[i], "| ")
	}
	words, announces := strings.CutSuffix(strings.Join(lines[:end], " "), "::")
	if announces && words != "" && !strings.HasSuffix(words, " ") {
		words += ":"
	}
	tag := "p"
	if isTerm := end == 1 && len(lines) > 1 && lines[1] != ""; isTerm && !announces {
		tag = "dt"
	}
	fmt.Fprintf(r, "<%s>%s</%[1]s>", tag, inlineHTML(words))
	if !announces {
		return lines[end:]
	}
	body, rest := indented(lines[end:])
	r.code(body)
	return rest
}

func (r *rst) directive(first string, body []string, depth int) {
	parts := directive().FindStringSubmatch(first)
	if parts == nil { // a comment, a label or a link's target
		return
	}
	for len(body) > 0 && option().MatchString(body[0]) {
		body = body[1:]
	}
	switch name, argument := parts[1], parts[2]; name {
	case "code", "code-block", "sourcecode", "parsed-literal", "math", "prompt", "csv-table":
		r.code(body)
	case "toctree", "image", "figure", "contents", "include", "literalinclude", "index", "meta", "role", "highlight", "raw":
	case "list-table":
		r.listTable(body)
	default:
		r.blocks(append([]string{argument}, body...), depth+1)
	}
}

func (r *rst) code(lines []string) {
	if code := strings.Trim(strings.Join(textlines.Dedent(lines), "\n"), "\n"); code != "" {
		r.WriteString("<pre>" + html.EscapeString(code) + "</pre>")
	}
}

// table writes a grid table row by row, and a simple one line by line.
func (r *rst) table(lines []string) {
	var cells []string
	for _, line := range lines {
		if !strings.HasPrefix(line, "|") {
			r.row(cells)
			if cells = nil; !tableRule().MatchString(line) {
				r.row(slices.DeleteFunc(strings.Split(line, "  "), func(cell string) bool { return cell == "" }))
			}
			continue
		}
		for i, cell := range strings.Split(strings.ReplaceAll(strings.Trim(line, "|"), "| | ", "| "), "|") {
			if i == len(cells) {
				cells = append(cells, "")
			}
			cells[i] += " " + strings.TrimSpace(cell)
		}
	}
	r.row(cells)
}

func (r *rst) listTable(lines []string) {
	var cells []string
	for _, line := range textlines.Dedent(lines) {
		if strings.HasPrefix(line, "* ") {
			r.row(cells)
			cells, line = nil, line[2:]
		}
		if words, opens := strings.CutPrefix(strings.TrimSpace(line)+" ", "- "); opens || len(cells) == 0 {
			cells = append(cells, words)
		} else {
			cells[len(cells)-1] += words
		}
	}
	r.row(cells)
}

func (r *rst) row(cells []string) {
	for i, cell := range cells {
		cells[i] = inlineHTML(cell)
	}
	r.WriteString("<div>" + strings.Join(cells, " | ") + "</div>")
}

func inlineHTML(words string) string {
	var out strings.Builder
	at := 0
	for _, span := range inline().FindAllStringSubmatchIndex(words, -1) {
		group := func(n int) string { return words[max(span[2*n], 0):max(span[2*n+1], 0)] }
		out.WriteString(html.EscapeString(words[at:span[0]]))
		if at = span[1]; group(1) != "" {
			out.WriteString("<code>" + html.EscapeString(group(1)) + "</code>")
		} else if stressed := group(5) + group(6); stressed != "" {
			out.WriteString("<em>" + html.EscapeString(stressed) + "</em>")
		} else {
			out.WriteString(interpreted(group(3), group(2)+group(4)) + html.EscapeString(group(7)))
		}
	}
	return out.String() + html.EscapeString(words[at:])
}

// interpreted writes text between backquotes, whose marks are its role and the underscores of a link.
func interpreted(words, marks string) string {
	if link := target().FindStringSubmatch(words); link != nil && marks != "" {
		return `<a href="` + html.EscapeString(link[2]) + `">` + html.EscapeString(link[1]) + "</a>"
	}
	if slices.Contains([]string{"", ":code:", ":samp:", ":command:", ":file:"}, marks) && words != "" {
		return "<code>" + html.EscapeString(words) + "</code>"
	}
	return html.EscapeString(words)
}

// indented cuts off the lines that are blank or indented, and takes away their indent.
func indented(lines []string) (body, rest []string) {
	end := 0
	for end < len(lines) && indentOf(lines[end]+" ") > 0 {
		end++
	}
	return textlines.Dedent(lines[:end]), lines[end:]
}

func untilBlank(lines []string) (body, rest []string) {
	if end := slices.Index(lines, ""); end >= 0 {
		return lines[:end], lines[end:]
	}
	return lines, nil
}
