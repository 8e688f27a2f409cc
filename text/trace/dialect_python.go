package trace

import (
	"strings"

	"errlore/text/ascii"
	"errlore/text/words"
)

// python reads Python's frames, and names each by module and function. An exception group's first
// member, under "+-+--- 1 ---", counts as its cause.
//
//	File "/srv/app/loader.py", line 12, in read_config
//	  return parse(text)
var python = dialect{
	name: "python", starts: "F", gap: 5, outermostFirst: true, frame: pythonFrame,
	closingError: isPythonException, endsLine: endsBeforeException,
	startsFrame: func(_, s string) bool { return ascii.HasPrefix(s, `File "`, "File “") },
	openings:    []string{"Traceback (most recent call last):", "The above exception", "During handling of", "+-+-", "+-----"},
	headings:    []heading{{"Traceback ", "", endsStack}, {"+-+-", "", announcesCause}},
}

func pythonFrame(c *Cursor) (call, bool) {
	if c.Text != "File" && !ascii.HasPrefix(c.Text, `File "`, "File ?", "File “") {
		return call{}, false
	}
	for n := range 4 {
		if n > 0 && strings.HasPrefix(c.Peek(n).Text, "File") {
			break
		}
		path, function, complete := splitPython(c.Joined(n))
		ofSyntaxError := !complete && path != "" && ascii.Digits.Ends(c.LineAt(n).Text) && !strings.HasPrefix(c.Peek(n+1).Text, "in ")
		if complete || ofSyntaxError {
			c.Advance(n)
			skipSource(c)
			if strings.HasPrefix(c.Peek(2).Text, "+-+-") {
				c.Next() // the group's own message only counts its members
			}
			return call{name: pythonName(path, function)}, true
		}
	}
	return call{}, false
}

// stripGroupEdge drops the bar that stands before the lines of an exception group.
func (l *Line) stripGroupEdge() {
	if !strings.HasPrefix(l.Text, "| ") {
		return
	}
	s := ascii.TrimLeft(l.Text[1:])
	isOfTrace := s == "File" || ascii.HasPrefix(s, `File "`, "Traceback (", "^", "~")
	if isOfTrace || words.IsException(ascii.Before(s, ": ")) {
		l.Text, l.Indented = s, isOfTrace
	}
}

func splitPython(s string) (path, function string, complete bool) {
	path, rest, ok := strings.Cut(s[len("File"):], ", line ")
	if !ok {
		return "", "", false
	}
	rest, complete = strings.CutPrefix(strings.TrimLeft(rest, digits+", "), "in ")
	if complete {
		function, _ = ascii.Field(rest)
	}
	return strings.Trim(path, `"?“” `), function, complete
}

var caretBytes = ascii.SetOf("^~ ")

// skipSource passes the line of code under a frame, which may well hold the word "error".
func skipSource(c *Cursor) {
	next := c.Peek(1)
	if next.Text == "" || strings.HasPrefix(next.Text, "File") || next.Stream != c.Stream {
		return
	}
	if name, _ := ascii.Field(next.Text); ascii.Last(name) != ':' && !isBareException(name, next) {
		c.Next()
	}
	if next = c.Peek(1); caretBytes.All(next.Text) {
		c.Next()
	}
}

func pythonName(path, function string) string {
	file := words.BaseName(path)
	if ascii.Contains(path, "ipykernel_", "ipython-input-") { // a notebook's cell, named anew in each run
		file = "<cell>"
	}
	if file == "__init__.py" {
		file = words.BaseName(strings.TrimRight(path[:len(path)-len(file)], `/\`)) + ".py"
	}
	if function == "" || function == "<module>" || function == "?" {
		return placeName(file)
	}
	if module, ok := strings.CutPrefix(file, "<frozen "); ok {
		file = strings.TrimSuffix(module[strings.LastIndexByte(module, '.')+1:], ">")
	}
	if ascii.At(file, 0) == '<' {
		return function
	}
	return ascii.Before(file, ".") + "." + function
}

// isPythonException reports whether s, after a traceback, names an exception: "queue.Empty", "Timeout: 5 s".
func isPythonException(s string) bool {
	end := DottedBytes.Skip(s, 0)
	class := s[strings.LastIndexByte(s[:end], '.')+1 : end]
	if end == len(s) {
		unlikeWord := len(class) < end || ascii.Uppers.Count(class) > 1
		return ascii.Uppers.At(class, 0) && unlikeWord
	}
	qualified := class != "" && len(class) < end
	isClass := qualified || ascii.Uppers.At(class, 0)
	return isClass && strings.HasPrefix(s[end:], ": ")
}

// endsBeforeException finds the last frame's end, where the exception follows.
func endsBeforeException(s, rest string) bool {
	inFrame := strings.HasPrefix(s, `File "`) || ascii.Last(s) == '^'
	if !inFrame || !ascii.Uppers[rest[0]] {
		return false
	}
	class := ascii.Word.Leading(rest)
	return ascii.At(rest, len(class)) == ':' && words.IsException(class)
}

func isBareException(name string, l *Line) bool { return !l.Indented && words.IsException(name) }
