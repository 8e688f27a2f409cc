package clue

import (
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// firstError returns the first error's text, if it is not generic.
func firstError(text string) string {
	if errors := Read(text).Errors; len(errors) > 0 && !errors[0].Generic {
		return errors[0].Text
	}
	return ""
}

func TestTranslatedPrograms(t *testing.T) {
	subjects := map[string]string{"bash": "sbatchx", "gcc": "count", "glibc": "input.dat", "make": "nvfortran", "r": "tidyfoo"}
	for _, language := range []string{"de", "es", "fr", "ja", "zh"} {
		for program, subject := range subjects {
			errors := Read(fixture(t, filepath.Join("first", language+"-"+program))).Errors
			if len(errors) == 0 || errors[0].Generic || !strings.Contains(errors[0].Text, subject) {
				t.Fatalf("%s in %s: %+v", program, language, errors)
			}
			for _, e := range errors[1:] {
				if !e.Generic {
					t.Errorf("%s in %s: the echo %q is not generic", program, language, e.Text)
				}
			}
		}
	}
}

func TestPowerShell(t *testing.T) {
	for name, want := range map[string]string{
		"first/powershell":        "RuntimeException: Attempted to divide by zero.",
		"first/powershell-normal": "Import-Module : The specified module 'SqlTools' was not loaded because no valid module file was found in any module directory.",
	} {
		if got := firstError(fixture(t, name)); got != want {
			t.Errorf("%s: first error %q", name, got)
		}
	}
}

func TestCauseComesFirst(t *testing.T) {
	for text, want := range map[string]string{
		// Wrappers.
		"Error in rule sort:\n    jobid: 3\nsamtools sort: couldn't allocate memory":                                 "samtools sort: couldn't allocate memory",
		"ERROR: Compiling a.cc failed: (Exit 1): gcc failed\na.cc:1:2: error: no type 'u8'":                          "a.cc:1:2: error: no type 'u8'",
		"[ERROR] Failed to execute goal a:b:1.0:c (x) on project shop: invalid target release: 21":                   "invalid target release: 21",
		"Error: processing vignette 'a.Rmd' failed with diagnostics:\n\nPandoc is required to build it":              "Pandoc is required to build it",
		"ERROR Sync of the shard failed\nTraceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'x'": "KeyError: 'x'",
		"error: command 'gcc' failed: No such file or directory":                                                     "error: command 'gcc' failed: No such file or directory",
		// Why before what.
		"LOG:  invalid lock mode \"x\"\nFATAL:  could not load rules.conf":                                `LOG:  invalid lock mode "x"`,
		"Module grid was not found in the search path.\n\nFATAL: probe step failed":                       "Module grid was not found in the search path.",
		"ERROR: Failed to pack the image\npack: Can't stat a.img: No such file or directory":              "pack: Can't stat a.img: No such file or directory",
		"[enc] width not even (405)\nError opening the encoder - maybe a wrong size":                      "width not even (405)",
		"FATAL: Failed to find the launcher\nCannot continue.":                                            "FATAL: Failed to find the launcher",
		"a.c:1:2: error: expected ';'\nls: cannot access 'b': No such file or directory":                  "a.c:1:2: error: expected ';'",
		"Error occurred during the start of the VM\nThe heap is larger than the limit":                    "The heap is larger than the limit",
		"Checking the toolchain\nGRID_HOME is not set\nmake: *** [all] Error 1":                           "GRID_HOME is not set",
		"load: unknown model kind 'x3'\nlevel=ERROR msg=\"error loading the server\"":                     "load: unknown model kind 'x3'",
		"WARNING: plugin 'a' not found, skipping\nERROR: the grid has 3 rows\nPlease do not use --fast":   "ERROR: the grid has 3 rows",
		"flash: reply timeout\n\nflash done.  Thank you.\n\n*** [upload] Error 1":                         "flash: reply timeout",
		"Hi,\n\nmake: *** [all] Error 1\n\nThe manual is missing a page on this.":                         "",
		"CONFLICT: both sides changed the same lines of f\nerror: could not apply 925d084":                "CONFLICT: both sides changed the same lines of f",
		"ERROR:  While packing ... (Pack::InvalidSpecException)\n    missing value for summary":           "missing value for summary",
		"Error: Read a has more bases than scores.\nterminate called after throwing an instance of 'int'": "Error: Read a has more bases than scores.",
		// Reasons with no mark.
		"\tlibgrid.so.5 => not found": "libgrid.so.5 => not found",
		"a.mod:3: no value for n":     "a.mod:3: no value for n",
		"09:14:00 | CREATE_FAILED | Store::Bucket | logs\nlogs-bucket already exists": "logs-bucket already exists",
		"<pass depth=\"no\" />\n<cull value=\"bad\" />":                               "",
		"retries: 3\ntimeout: 600 # not too long":                                     "",
		"ERROR: Syntax error on line 2\nUnable to parse the file. Not starting.":      "ERROR: Syntax error on line 2",
		"job not starting":                                                 "",
		"missing package after upgrade":                                    "",
		"Why is the module not found on the login nodes?":                  "",
		"That option is no longer needed, so it was removed.\n\nPat":       "",
		"[1/2] Fetching packages\ninfo No lockfile found.\nDone in 0.07s.": "",
		"reading input\ncan't find package grid":                           "can't find package grid",
		"Hello,\n\npackage grid is missing\n\nRegards":                     "",
		"INFO plugin grid not found":                                       "",
		// Envelopes.
		"2024/01/02 03:04:05 [emerg] 71#71: cannot load key \"a.pem\"":                                              `cannot load key "a.pem"`,
		"#8 2.101 Error: pg_config is absent\n#8 ERROR: process \"sh\" did not complete successfully: exit code: 1": "Error: pg_config is absent",
		"(Worker pid=12) ERROR 05-01 12:00:00 [core.py:3] ValueError: no room for the cache":                        "ValueError: no room for the cache",
		"db-1  | FATAL:  role \"pat\" does not exist":                                                               `FATAL:  role "pat" does not exist`,
		"  >> 41    a.c:4:3: error: unknown type name 'u8'":                                                         "a.c:4:3: error: unknown type name 'u8'",
		"F0102 03:04:05.123456 7 pool.cc:12] Pool is empty":                                                         "Pool is empty",
		`\[ERROR\] \[USB\] Short transfer\`:                                                                         "[ERROR] [USB] Short transfer",
		"**KeyError: 'rate'**":                                                                                      "KeyError: 'rate'",
		"“ImportError: No module named grid”.":                                                                      "ImportError: No module named grid",
		// Records.
		`{"level":"info","msg":"cannot open x: No such file or directory"}`:                                         "",
		`{"level":"error","pad":"` + strings.Repeat("x", 400) + `","msg":"No lease","err":"lock is held"}`:          "No lease: lock is held",
		`time=1 level=error msg="Mount failed" error="volume is busy"`:                                              "Mount failed: volume is busy",
		"gpu1:45:45 [0] NCCL INFO libnet.so: cannot open shared object file":                                        "",
		"INFO: task jbd2:412 blocked for more than 120 seconds.":                                                    "INFO: task jbd2:412 blocked for more than 120 seconds.",
		`INFO got {"state":"CRITICAL: disk"}`:                                                                       "",
		`fatal: [a]: FAILED! => {"msg": "non-zero return code", "stderr": "starting\nERROR 12: Unknown table 'b'"}`: "ERROR 12: Unknown table 'b'",
		// Banners.
		"*** GridException : gr0012\n   raised by : Grid::fill\nboth axes should have bins":                                                 "both axes should have bins",
		"Warning: In Reader.cxx, line 113\nReader (0x55d0): The filter has no input":                                                        "Reader (0x55d0): The filter has no input",
		"* checking for GNU extensions in Makefiles ... WARNING":                                                                            "* checking for GNU extensions in Makefiles ... WARNING",
		"* checking examples ... ERROR":                                                                                                     "",
		"Source file: src/a.cpp (line 7)\nFunction:    void f()\n\nFeature not implemented:\nPME on a GPU was required,\nbut none is there": "PME on a GPU was required, but none is there",
		"--> FOAM FATAL ERROR: (openfoam-2212)\nMaximum number of iterations reached":                                                       "Maximum number of iterations reached",
		"╭─ Error ────────╮\n│ Missing argument 'NAME'. │\n╰────────────────╯":                                                              "Missing argument 'NAME'.",
		"* checking package dependencies ... ERROR\nPackage required but absent: 'sf'":                                                      "Package required but absent: 'sf'",
		"Error:\n_______________\nUsers mailing list":                                                                                       "",
		// Prose in other languages.
		"Ich bekomme immer diesen Fehler: er kommt beim Start": "",
		"Attention: this mail is confidential":                 "",
	} {
		if got := firstError(text); got != want {
			t.Errorf("Read(%q) =\n%swant first %q", text, describe(Read(text)), want)
		}
	}
}

func TestWrappersAreGeneric(t *testing.T) {
	for _, text := range []string{
		"subprocess.CalledProcessError: Command '['pip', 'install', 'x']' returned non-zero exit status 1.",
		"torch.distributed.elastic.multiprocessing.errors.ChildFailedError:",
		`Error in sourceCpp("a.cpp") : Error 1 occurred building shared library.`,
		"Check: whether package can be installed, Result: WARNING",
		"Result: WARN",
		"srun: Job step aborted: Waiting up to 32 seconds for job step to finish.",
		"Error: clang frontend command failed due to signal",
		"[ERROR] [UHD] Exception caught in safe-call.",
		"Error: package or namespace load failed for ‘sf’:",
		"RuntimeError: PSQL error:",
		"org.example.TaskExecutionException: Execution failed for task ':app:test'.\n\tat a.B.run(B.java:1)\n\tat a.C.run(C.java:2)",
		"Error: Process completed with exit code 2.",
		"ERROR ~ Error executing process > 'ALIGN (s1)'",
		"error: metadata-generation-failed",
	} {
		if clues := Read(text); len(clues.Errors) == 0 || firstError(text) != "" || len(clues.Traces) > 0 {
			t.Errorf("Read(%q) =\n%swant only generic errors", text, describe(clues))
		}
	}
}

func TestFailureAfterItsCauseIsGeneric(t *testing.T) {
	const outcome = "RuntimeError: Failure to create the graph."
	if errors := Read("IOError: the link is down\n" + outcome).Errors; len(errors) != 2 || !errors[1].Generic {
		t.Errorf("errors = %+v", errors)
	}
	if got := firstError(outcome); got != outcome {
		t.Errorf("alone, the first error is %q", got)
	}
}

func TestLongErrorKeepsItsReason(t *testing.T) {
	path := strings.Repeat("/private/var/folders", 12) + "/grid.so"
	for text, want := range map[string]string{
		"Error in dyn.load(f) : unable to load shared object '" + path + "':\n  dlopen(" + path + ", 6): Library not loaded: " + path: "grid.so, 6): Library not loaded: …/grid.so",
		"IOError: while reading " + strings.Repeat("block seven, ", 40) + "of the grid: Disk quota exceeded":                          "Disk quota exceeded",
	} {
		if got := firstError(text); !strings.HasSuffix(got, want) || len(got) > maxErrorText {
			t.Errorf("first error %q, want it to end in %q", got, want)
		}
	}
}

func TestGeneratedNames(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{"pod web-6b7c8d9f54-zq2xw is lost", "pod web-79c4d5f6b-hjklm is lost"}:        true,
		{"pod agent-x7k2p is lost", "pod agent-9qwrt is lost"}:                         true,
		{"no field in Item$HibernateProxy$aBc", "no field in Item$HibernateProxy$xYz"}: true,
		{"no package lib-pgsql here", "no package lib-https here"}:                     false,
		{"pod web-6b7c8d9f54-zq2xw is lost", "pod db-6b7c8d9f54-zq2xw is lost"}:        false,
	} {
		if a, b := Key(pair[0]), Key(pair[1]); (a == b) != same {
			t.Errorf("keys %q and %q, want equal: %v", a, b, same)
		}
	}
}

func TestRecordsAndEnclosuresOfAnyShape(t *testing.T) {
	pieces := []string{`{`, `"`, `":`, `=`, `"error":`, "level=error ", "(", ")", "‘", "’", "?", `\`, " ", ": ", "call: ", " error: ", "task failed", "\xe2", "\n", "*", "#8 "}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		if blanked := blankCall(blankEnclosed(text)); len(blanked) != len(text) {
			t.Fatalf("%q became %q", text, blanked)
		}
		checkBounds(t, text)
	})
}

// TestRealCauses holds the points in score.go to account. Each output stands below "=== program: words of its cause".
func TestRealCauses(t *testing.T) {
	for _, section := range strings.Split("\n"+fixture(t, "first/causes"), "\n=== ")[1:] {
		heading, output, _ := strings.Cut(section, "\n")
		program, cause, _ := strings.Cut(heading, ": ")
		if clues := Read(output + "\n"); len(clues.Errors) == 0 || !strings.Contains(clues.Errors[0].Text, cause) {
			t.Errorf("%s: want %q first, got\n%s", program, cause, describe(clues))
		}
	}
}
