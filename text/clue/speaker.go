package clue

import (
	"strings"

	"errlore/internal/lazy"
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
	isTiming := first == "real" && ascii.Digits.At(rest, 0)
	typist, _, isTyped := strings.Cut(s, "$ ") // "(base) pat@node01:~$ ls"
	isPrompt := isTyped && strings.Contains(typist, "@") && strings.Count(typist, " ") < 2
	isSigned := tagged && isBystander
	return isSigned || shellPlace().MatchString(s) || isShellObituary(s) || isTiming || isPrompt || ascii.HasPrefix(s, "=>> ", "mpirun noticed ", "mpirun detected ")
}

// shellPlace is what a shell puts before its message: "job.sh: line 4: ", and perhaps a process's number.
var shellPlace = lazy.Regexp(`^\S+: line \d+:[\d ]*`)

// isShellObituary reports whether s is how a shell says that a signal ended its child.
func isShellObituary(s string) bool {
	if colon := strings.IndexByte(s, ':'); colon > 0 && strings.HasPrefix(s[colon:], ": line ") {
		s = ascii.FirstField(shellPlace().ReplaceAllString(s, ""))
	}
	return s == "Aborted" || s == "Killed" || s == "Killed: 9"
}
