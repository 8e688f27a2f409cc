package lines

import (
	"strings"

	"errlore/text/ascii"
	"errlore/text/words"
)

var (
	// tools are programs whose name starts no sentence.
	tools = ascii.WordsOf(`gcc g++ cc c++ clang clang++ gfortran icc icpc ifort mpicc mpicxx mpif90 nvcc libtool ar ranlib
		cd sudo rm mv cp mkdir echo export`)
	// programs also start sentences, and their own messages.
	programs = ascii.WordsOf(`setenv unset source module ulimit ln ls chmod chown tar curl wget git svn make cmake ldd apt apt-get
		yum dnf brew pip conda npm mvn python python3 docker systemctl mpirun mpiexec srun sbatch import`)
	keywords = ascii.WordsOf(`raise throw except catch return if else elif for while def class import from public private static void
		int const try assert print printf fprintf typedef struct case extern using new func var let`)
	fortranBlocks = ascii.WordsOf(`subroutine function module program interface type select do if`)

	nameBytes   = ascii.Word.With(".:$@")
	dottedBytes = ascii.Word.With(".")
)

// IsCode reports whether a line that stands among sentences is a command or a statement.
func IsCode(line string) bool {
	first := ascii.FirstField(line)
	switch last := ascii.Last(line); {
	case line == "":
		return false
	case startsLikeCode(line), endsLikeCode(line), first == "#", last == '}', last == '\\':
		return true
	case last == ':':
		return opensBlock(line)
	case ascii.OneOf(last, ".,?;"):
		return false
	case isFortran(line):
		return true
	case IsTool(first) || programs.Has(first) || ascii.HasPrefix(line, "./", "R CMD "):
		return !hasSmallWords(line)
	}
	assigns := strings.ContainsAny(ascii.Tail(first, max(0, len(first)-1)), "=(") || ascii.Contains(line, " <- ", " = ")
	return assigns && strings.Count(line, " ") < 6 && !strings.Contains(first, "://")
}

// IsSetOff reports whether a line, with its indentation, stands apart as people write a command: it is
// indented, and no sentence, list item or link.
func IsSetOff(raw string) bool {
	line := trim(raw)
	endsAsSentence := ascii.OneOf(ascii.Last(line), ".,:?!")
	return ascii.HasPrefix(raw, "  ", "\t") && line != "" && !endsAsSentence && !IsListItem(line) && !ascii.HasPrefix(line, "http://", "https://") && !hasSmallWords(line)
}

// InCode reports whether the word at s[at:], such as "error", stands inside source code, a patch or a command.
func InCode(s string, at int) bool {
	lead := s[:at]
	first, rest := ascii.Field(s)
	isFormat := strings.Contains(s, "%s") && ascii.Contains(s, `"`, `\n`)
	isCommand := IsTool(first) || first == "checking"
	switch {
	case startsWithCodeMark(s), ascii.HasPrefix(s, "+", "-\t", "# "), strings.HasPrefix(rest, "= "), isFormat:
		return true
	case isCommand && !ascii.Contains(lead, ": ", "..."), isStatement(s, at), IsListing(s):
		return true
	case strings.Contains(lead, ": "):
		return false
	}
	endsAsCode := at > 0 && ascii.HasSuffix(s, ");", "{")
	return endsAsCode || ascii.Contains(lead, `("`, `('`, " <- ", " = ", " << ", "={", "=0x")
}

// IsTool reports whether a word names a compiler or a shell command, and nothing else.
func IsTool(word string) bool { return tools.Has(word) }

// IsTyped reports whether a line is a call or an assignment, as people type them at a prompt.
func IsTyped(text string) bool { return isCommand(text) && !nameBytes.Only(text) }

// IsListing reports whether s is a numbered line of source, as gdb and compilers show them.
func IsListing(s string) bool {
	_, rest, ok := ascii.Number(s)
	if !ok {
		return false
	}
	sourceIsMissing := ascii.At(rest, 0) == ' ' && strings.HasSuffix(s, ": No such file or directory.")
	return sourceIsMissing || ascii.HasPrefix(rest, "\t", " |", "  ")
}

// startsWithCodeMark recognises a prompt's sign, a directive, a comment or a part of a patch.
func startsWithCodeMark(text string) bool {
	return ascii.HasPrefix(text, "$ ", "% ", "#include", "#define", "#if", "#!", "//", "/*", "}", "@@", "+++ ", "--- a/", "diff --git")
}

// startsLikeCode adds what output may follow on the same line: a whole prompt, a brace or a fence.
func startsLikeCode(text string) bool {
	name := nameBytes.Leading(text)
	prompt := len(name) > 3 && ascii.Last(name) == '$'
	bracketedPrompt := ascii.At(text, 0) == '[' && ascii.Contains(ascii.Head(text, 60), "]$", "]#")
	return prompt || bracketedPrompt || startsWithCodeMark(text) || ascii.HasPrefix(text, "{", "```")
}

func endsLikeCode(text string) bool {
	if ascii.Last(text) != ';' {
		return ascii.Last(text) == '{'
	}
	isShort := ascii.Lowers.At(text, 0) && strings.Count(text, " ") <= 3
	return isShort || ascii.HasSuffix(text, ");", "];") || strings.Contains(text, "=")
}

// isFortran recognises the statements that have no punctuation, such as "end do" and "implicit none".
func isFortran(line string) bool {
	first, rest := ascii.Field(line)
	if strings.EqualFold(first, "end") {
		first, rest = ascii.Field(rest)
		return fortranBlocks.HasFold(first) && !strings.Contains(rest, " ")
	}
	declares := first == "external" || first == "subroutine" || first == "implicit"
	return declares && rest != "" && ascii.Word.Only(rest)
}

// opensBlock recognises Python's lines that end in a colon.
func opensBlock(line string) bool {
	isClass := strings.HasPrefix(line, "class ") && strings.HasSuffix(line, "):")
	return isClass || ascii.HasPrefix(line, "def ", "try:", "else:", "except:")
}

// hasSmallWords tells "make sure that the path is set" from "make install".
func hasSmallWords(line string) bool {
	for word := range strings.FieldsSeq(line) {
		if word == "I" || word == "for" || word == "on" || word == "sure" || words.Small.Has(word) {
			return true
		}
	}
	return false
}

// isStatement reports whether s starts with a keyword or a call, and goes on like code.
func isStatement(s string, at int) bool {
	end := dottedBytes.Skip(s, 0)
	if keywords.Has(s[:end]) && at > 0 {
		return ascii.OneOf(ascii.Last(s), `:;{)"`) || strings.Contains(s[:at], "(")
	}
	hasArguments := end > 0 && ascii.At(s, end) == '(' && !ascii.Digits.At(s, end+1) && ascii.At(s, end+1) != ')'
	return hasArguments && ascii.OneOf(ascii.Last(s), "),;") && !ascii.Contains(s, "): ", ") failed")
}

// isCommand recognises what is typed at a prompt: a call, an assignment or a lone name.
func isCommand(text string) bool {
	rest := text[nameBytes.Skip(text, 0):]
	switch {
	case len(rest) == len(text) || ascii.Digits.At(text, 0):
		return false
	case rest == "":
		isWord := ascii.Uppers[text[0]] && ascii.Letters.Only(text)
		return !isWord && !ascii.HasSuffix(text, ".", ":")
	}
	spacedCall := strings.HasPrefix(rest, " (") && ascii.Lowers[text[0]] && strings.HasSuffix(rest, ")") && strings.Count(rest, " ") <= 2*strings.Count(rest, ",")+1
	imports := strings.HasPrefix(text, "from ") && strings.Contains(text, " import ")
	return spacedCall || imports || ascii.HasPrefix(rest, "(", "[", "<-", " <-", "=", " =", " %>%", " |>") ||
		ascii.HasPrefix(text, "import ", "print ", "for (", "if (", "mpirun ", "./")
}
