package tickets

import (
	"encoding/csv"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"errlore/ingest/format"
	"errlore/text"
)

// maxTitleRows is how many rows a spreadsheet may have above its header.
const maxTitleRows = 10

// header is the row that names a table's columns.
type header struct {
	columns   []string
	separator rune
	// above counts the rows before it.
	above int
}

func newReader(content string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(content))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return r
}

// findHeader returns the first row that a layout fits, or else the header of any table. It has no columns for a file that is no table.
func findHeader(f *format.File, layouts []Layout) (found header) {
	if strings.HasPrefix(f.Head, "<") {
		return found
	}
	namedAsTable := slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(path.Ext(f.Path)))
	for _, separator := range ",;\t|" {
		records, _ := newReader(text.Clean(f.Head), separator).ReadAll() // lazy quotes leave nothing to fail
		for i, record := range records[:min(len(records), maxTitleRows+1)] {
			if fitting(layouts, record) >= 0 {
				return header{record, separator, i}
			}
			looksLikeTable := i < 3 && !isProse(f.Head, separator) && headsTable(records[i:])
			isTable := namedAsTable || looksLikeTable
			if isTable && len(record) > max(len(found.columns), 1) {
				found = header{record, separator, i}
			}
		}
	}
	return found
}

// isProse knows commas that are punctuation, since a space follows most of them.
func isProse(head string, separator rune) bool {
	first, _, _ := strings.Cut(head, "\n")
	return 2*strings.Count(first, string(separator)+" ") > strings.Count(first, string(separator))
}

// headsTable reports whether all that follows a record has as many fields. The last may be cut short.
func headsTable(records [][]string) bool {
	const longestName = 60
	names, rows := records[0], records[1:]
	isSentence := func(name string) bool { return len(name) > longestName || strings.Count(name, " ") > 2*len(names)-3 }
	if len(rows) > 2 {
		rows = rows[:len(rows)-1]
	}
	named := len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" }))
	enough := len(rows) > 0 && named > 1 && named+len(rows) > 3
	return enough && !slices.ContainsFunc(names, isSentence) && !slices.ContainsFunc(rows, func(r []string) bool { return len(r) != len(names) })
}

func readCSV(content string, h header) table {
	t, r := table{columns: h.columns}, newReader(strings.TrimLeft(content, " \t\n"), h.separator)
	for number := 0; ; number++ {
		r.LazyQuotes = number <= h.above // below the header, a quote that is not closed would swallow other tickets
		record, err := r.Read()
		if wrong, ok := errors.AsType[*csv.ParseError](err); ok {
			t.rows = append(t.rows, row{line: wrong.StartLine, fault: wrong})
			continue
		} else if err != nil {
			return t
		}
		if number <= h.above || strings.TrimSpace(strings.Join(record, "")) == "" || slices.Equal(record, h.columns) {
			continue
		}
		line, _ := r.FieldPos(0)
		found := row{cells: map[string][]string{}, line: line}
		for i, cell := range record {
			if i < len(h.columns) {
				found.set(h.columns[i], cell)
			} else if strings.TrimSpace(cell) != "" {
				found.fault = fmt.Errorf("the row has %d fields and the header %d; a value that holds %q needs quotes around it", len(record), len(h.columns), h.separator)
			}
		}
		t.rows = append(t.rows, found)
	}
}
