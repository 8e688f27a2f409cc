package clue

import (
	"strings"

	"errlore/text/ascii"
	"errlore/text/lines"
)

// A job's output holds the lines of many programs. Those of the shell, the launcher and the script's
// next command are never the tail of the message above, however full its line is.

// bystanders sign what they print, and their names are no English words.
var bystanders = ascii.WordsOf(`sh bash -bash dash zsh ksh csh tcsh srun sbatch salloc slurmstepd qsub mpirun mpiexec aprun forrtl
	ls ln cat sed grep awk tar gzip chmod rsync scp ssh`)

// changesSpeaker reports whether a line is plainly by another program than the one above.
func changesSpeaker(s string) bool {
	first, rest := ascii.Field(s)
	name, tagged := strings.CutSuffix(first, ":")
	isBystander := bystanders.Has(name) || lines.IsTool(name)
	_, isShells := shellMessage(s)
	isTiming := first == "real" && ascii.Digits.At(rest, 0)
	isSigned := tagged && isBystander
	return isSigned || isShells || isShellObituary(s) || isTiming || isPrompt(s) || ascii.HasPrefix(s, "=>> ", "mpirun noticed ", "mpirun detected ")
}

// isPrompt recognises "pat@node01:~$ ls", also behind an environment's name.
func isPrompt(s string) bool {
	first, rest := ascii.Field(s)
	if first != "" && first[0] == '(' && ascii.Last(first) == ')' {
		first = ascii.FirstField(rest)
	}
	return strings.Contains(first, "@") && ascii.OneOf(ascii.Last(first), "$#")
}

// shellMessage returns what follows "job.sh: line 4: " and a process's number.
func shellMessage(s string) (message string, ok bool) {
	script, rest := ascii.Field(s)
	rest, ok = strings.CutPrefix(rest, "line ")
	if !ok || ascii.Last(script) != ':' || ascii.At(rest, ascii.Digits.Skip(rest, 0)) != ':' {
		return "", false
	}
	return strings.TrimLeft(rest, "0123456789: "), true
}

// isShellObituary reports whether s is how a shell says that a signal ended its child.
func isShellObituary(s string) bool {
	if message, ok := shellMessage(s); ok {
		s = ascii.FirstField(message)
	}
	return s == "Aborted" || s == "Killed" || s == "Killed: 9"
}
