package clue

import (
	"slices"
	"strings"
	"sync"

	"errlore/text/ascii"
	"errlore/text/lang"
	"errlore/text/words"
)

// weight says how much an error line tells. Errors are listed by it, then by position.
type weight int8

const (
	nothing weight = iota
	warning        // listed only when nothing failed
	echo           // reports that something else failed: "make: *** Error 1"
	doubt          // worded like a failure, but unmarked: "cannot open foo"
	crash          // a signal, and no more
	failure
)

// cueTable lists the phrases that mark an error line. A phrase matches whole words. One with a
// capital letter matches only in that case; "~" lets a word run on.
var cueTable = map[weight]string{
	failure: `Assertion|ASSERT|assertion failed|assertion failure|assert failed|panic:|panicked at|Kernel panic|BUG:|kernel BUG at|
		general protection fault|blocked for more than|Oops:|Unable to handle kernel|WARNING: CPU:|WARNING: at |WARNING: possible|Fatal|fatal:|FATAL|CRITICAL|SEVERE|forrtl:|ABORT:|[E::|Failure:|ERR!|
		=> not found|undefined reference to|Undefined symbols|undefined symbol|Symbol not found|unresolved external symbol|multiple definition of|
		Library not loaded|cannot find -l~|library not found for|cannot open shared object|error while loading shared|relocation R_~|
		symbol lookup error|version ` + "`" + `GLIB~|No rule to make target|missing separator|command not found|bad interpreter|
		Could NOT find|No matching distribution|Could not find a version|ResolutionImpossible|ResolvePackageNotFound|
		what():|terminate called after|is not recognized as|ERESOLVE unable|ERESOLVE could|double free or corruption|free(): |malloc(): |realloc(): |munmap_chunk(): |
		corrupted size vs|corrupted double-linked|stack smashing detected|buffer overflow detected|
		Invalid read of size|Invalid write of size|Invalid free|Mismatched free|Conditional jump or move|Use of uninitialised value|
		Syscall param|are definitely lost in|~Sanitizer: |Out of memory|oom-kill~|oom_kill~|DUE TO TIME LIMIT|DUE TO NODE FAILURE|DUE TO PREEMPTION|
		job killed:|Exceeded job memory limit|There are not enough slots|was called before MPI_~|was called after MPI_~|~_ERROR_LOG:|MPI_ERR_~|CUDA_ERROR_~|cudaError~|NCCL WARN|
		CUDA error|Cuda error|cuda runtime error|NCCL error|GPUassert|Watchdog caught|On entry to|errno=|failed with errno|ORTE was unable|ORTE has lost|
		PRTE has lost|No OpenFabrics connection|was unable to find any|CUBLAS_STATUS_~|CUDNN_STATUS_~|Can't locate|Uncaught|uncaught exception|there is no package called|
		could not find function|is not available (for|is not available for|
		No such file or directory|Permission denied|Connection refused|Connection reset by peer|Connection timed out|No route to host|
		Address already in use|Cannot allocate memory|No space left on device|Disk quota exceeded|Too many open files|Broken pipe|
		Operation not permitted|Operation not supported|Invalid argument|Bad file descriptor|Resource temporarily unavailable|
		Device or resource busy|Input/output error|Read-only file system|Stale file handle|Network is unreachable|No such device|
		Name or service not known|Exec format error|Text file busy|Function not implemented|Argument list too long|Is a directory|
		Not a directory|Access is denied|Host key verification failed|Cannot assign requested address|Transport endpoint is not`,
	crash: `Segmentation fault|Segmentation Fault|Segmentation Violation|segmentation violation|Bus error|Illegal instruction|Floating point exception|
		Floating-point exception|Abort trap|core dumped|SIGSEGV|SIGABRT|SIGBUS|SIGFPE|SIGILL|EXC_BAD_~|EXC_CRASH|caught segfault|caught bus error|caught illegal operation|
		: segmentation fault|: bus error|: illegal hardware instruction|Got a SIG~|Caught signal|received signal|Signal: |segfault at|, cause 'memory not mapped'|terminated with signal`,
	doubt: `failed|failure|cannot|can't|can not|could not|couldn't|unable to|unexpected|unknown|aborting`,
	echo: `MPI_ABORT was invoked|called MPI_Abort|noticed that process rank|detected that one or more processes|Primary job|job aborted|
		BAD TERMINATION|APPLICATION TERMINATED|has exited due to process rank|MPI_ERRORS_ARE_FATAL|Exited with exit code|Job step aborted|
		ld returned 1 exit|linker command failed|recipe for target|] Error |*** Error code|compilation terminated|Execution halted|
		had non-zero exit status|ERROR: compilation failed|ERROR: configuration failed|ERROR: lazy loading failed|ERROR: loading failed|
		Error: loading failed|Configuring incomplete|build stopped|BUILD FAILED|BUILD FAILURE|Build FAILED|Error termination|subprocess-exited-with-error|
		Failed building wheel|failed with exit status|failed with exit code|Command errored out|aborting due to|could not compile|
		Unhandled error in Deferred|Unhandled Error|compilation aborted|Compilation failed in require|SUMMARY: |Process received signal|
		Error compiling|Command failed for target|Local abort before|Force Terminated|Solving environment: failed|final link failed|
		package or namespace load failed|failed in loadNamespace|unable to load shared object|ExceptionGroup:|returned non-zero exit|returned a non-zero|sub-exception~|did not run successfully|
		failed (exitcode|closing signal SIG~|exit abnormally|A complete log of this run|whether package can be installed|
		package/namespace load failed|Reason: image not found|Could not read from remote repository|method(s) not created|no output PDF file|
		LaTeX errors when creating|(s) during compilation`,
	warning: `floating-point exceptions are signalling|warning:|WARNING|WARN|Warning in|Warning message|~Warning:`,
	// These lines are about errors without being one.
	nothing: `ERROR SUMMARY|no leaks are possible|Nothing to be done|End of error message|0 errors|0.0% of errors|no error|errors: 0|error count: 0|error: 0|error: none|0 failed|failed: 0|failures: 0|... OK|... ok|... yes|... no|
		Error Message -|PETSC ERROR: --|PETSC ERROR: See |PETSC ERROR: Try option|PETSC ERROR: or |PETSC ERROR: Configure|PETSC ERROR: Petsc |
		PETSC ERROR: to get|PETSC ERROR: ./|PETSC ERROR: ../|PETSC ERROR: /|Std. Error|standard error|: note:|Subject:|During handling of|The above exception|End of inner exception|
		End of stack trace|DEADLYSIGNAL|error generated|errors generated|Failing at address|Unable to access opcode|Signal code:|Exception Codes|Exception Note|wrote:|
		(Each undeclared|error: (Each undeclared|error: for each function it|DISCLAIMER|this email came from|this email originated|viruses can be transmitted`,
}

// reasonCues are the doubts that say why something failed.
const reasonCues = `cannot find|can't find|cannot locate|did not find|could not resolve|couldn't resolve|not recognized|not set|did not converge|not found|invalid|denied|timed out|unrecognized|unrecognised|unsupported|not supported|undefined|unknown |not a valid|know how to|illegal|no such|
	does not exist|doesn't exist|refused|rejected|mismatch|exceeded|too many|too large|out of range|out of bounds|not allowed|not permitted|
	corrupt~|deadlock|stack overflow|not enough|insufficient|is not defined|could not find|couldn't find|unable to find|
	unable to locate|is missing|are missing|not installable|is not installed|not going to be installed|
	nothing provides|already exists|already in use|is in use|in use by|not have access|not have permission|unexpected end|is too old|has expired|is incompatible|conflicts with|out of memory`

// vagueCues mark a failure, and leave open why it came about.
var vagueCues = []string{"terminate called after", "Uncaught", "uncaught exception", "Invalid argument", "forrtl:"}

// foreignCues are the same in the other languages.
var foreignCues = map[weight][]string{failure: lang.Failures, crash: lang.Crashes, doubt: lang.Doubts, echo: lang.Echoes, warning: lang.Warnings}

// markers are words whose weight depends on what stands around them.
var markers = []string{"error", "exception"}

type cue struct {
	phrase              string
	weight              weight
	exact, marker       bool
	foreign, reason     bool
	openLeft, openRight bool
}

func newCue(entry string, w weight, foreign bool) cue {
	phrase := strings.Trim(entry, "~")
	return cue{
		phrase: phrase, weight: w, exact: ascii.Uppers.Any(phrase), foreign: foreign,
		reason:   w == failure && !words.NamesFailure(phrase) && !slices.Contains(vagueCues, phrase),
		openLeft: !ascii.Alnums[entry[0]], openRight: !ascii.Alnums.Ends(entry),
	}
}

type cueSet struct {
	cues    []cue
	matcher *matcher
}

var allCues = sync.OnceValue(func() (set cueSet) {
	for _, word := range markers {
		set.cues = append(set.cues, cue{phrase: word, marker: true})
	}
	for w := nothing; w <= failure; w++ {
		for entry := range strings.SplitSeq(cueTable[w], "|") {
			set.cues = append(set.cues, newCue(strings.TrimLeft(entry, "\n\t"), w, false))
		}
		for _, entry := range foreignCues[w] {
			set.cues = append(set.cues, newCue(entry, w, true))
		}
	}
	for entry := range strings.SplitSeq(reasonCues, "|") {
		c := newCue(strings.TrimLeft(entry, "\n\t"), doubt, false)
		c.reason = true
		set.cues = append(set.cues, c)
	}
	phrases := make([]string, len(set.cues))
	for i, c := range set.cues {
		phrases[i] = c.phrase
	}
	set.matcher = newMatcher(phrases)
	return set
})
