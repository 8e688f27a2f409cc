package resolve_test

import (
	"slices"
	"testing"

	"errlore/corpus"
)

func confirms(reply string) bool {
	return slices.ContainsFunc(remedies(advice, reply), func(r corpus.Remedy) bool { return r.Status == corpus.Confirmed })
}

func TestWhatConfirmsNothing(t *testing.T) {
	for kind, replies := range map[string][]string{
		"a hope": {
			"Pat Doe: Thanks, I will try this to see whether it solves the problem.",
			"Pat Doe: Thanks! Fingers crossed that this fixes it.",
			"Pat Doe: Thanks. I doubt that this solved the problem.",
			"Pat Doe: Thanks, I was able to download the file and will test it tomorrow.",
			"Pat Doe: Thanks, once this is fixed I can submit the paper.",
			"Pat Doe: Thanks. I am not sure that this solved the problem.",
			"Pat Doe: Thanks. This needs to be fixed in the package.",
			"Sam Roe: Please try that, and see if it fixed the problem.",
			"Kim Poe: Let us know if the problem goes away.",
			"Kim Poe: With that you should be all set.",
		},
		"a failure": {
			"Pat Doe: I added it, but the results are the same.",
			"Pat Doe: It does not work now.",
			"Pat Doe: Thanks. I fixed the typo in my mail, the error is unchanged.",
			"Pat Doe: Thanks. The docs say that this solves the problem, yet here it does not.",
			"Pat Doe: It hangs now.",
			"Pat Doe: Thank you. Setting it to 0 works no better.",
			"Pat Doe: It segfaults now.",
			"Pat Doe: Thanks. It times out now.",
			"Pat Doe: Thanks. It takes longer now.",
			"Pat Doe: It is slower now.",
			"Pat Doe: Thanks. It complains about libfoo now.",
			"Pat Doe: It uses more memory now.",
			"Pat Doe: Thanks. It looks different now.",
			"Pat Doe: It says permission denied now.",
			"Pat Doe: It freezes now.",
			"Pat Doe: It loops forever now.",
			"Pat Doe: Thanks. It reads nothing now.",
			"Pat Doe: Thanks. It finds the wrong library now.",
			"Pat Doe: Thanks. It prints an error now.",
			"Pat Doe: Thanks. It is worse now.",
			"Pat Doe: Thanks. None of the settings worked, and I will ask the vendor when I have time.",
			"Pat Doe: Thanks. The problem was not solved by this.",
			"Pat Doe: That fixed the warning, but the crash is still there.",
			"Pat Doe: It works on Windows, but fails everywhere else.",
		},
		"a part of the way": {
			"Pat Doe: It almost works now.",
			"Pat Doe: Thanks, that partly fixed it.",
			"Pat Doe: Thanks. It works sometimes now.",
			"Pat Doe: Thanks. That fixed the first error, while the second one remains.",
			"Pat Doe: Thanks. I found it in frob.conf, but I don't see where to change the value.",
			"Pat Doe: Thanks. Now it runs out of memory.",
			"Pat Doe: Now it starts and dies at once.",
		},
		"success in looking for the cause": {
			"Pat Doe: Thanks, I managed to get the log, it is attached.",
			"Pat Doe: I managed to run it under gdb and here is the backtrace.",
			"Pat Doe: Thanks. I got it running under valgrind, and it reports an invalid read.",
			"Pat Doe: Thanks, now I can see the error in the log.",
			"Pat Doe: Thanks. I can now reproduce it every time.",
		},
		"a relapse": {
			"Pat Doe: That worked for about ten minutes.",
			"Pat Doe: It worked once, but the second run crashed again.",
			"Pat Doe: I thought that fixed it, but it came back this morning.",
			"Pat Doe: Thanks, it worked for a while, then the same error came back.",
		},
		"another time or person": {
			"Pat Doe: It worked before the upgrade.",
			"Pat Doe: It used to work fine on the old cluster.",
			"Pat Doe: Thanks. Last week it worked perfectly with the same file.",
			"Pat Doe: Thanks. My colleague says it worked for him.",
		},
		"something else that works": {
			"Pat Doe: Thanks, it makes sense now.",
			"Pat Doe: Thanks. It helps to learn how the daemon picks its port.",
			"Pat Doe: Thanks. I was able to reproduce the crash on a second node.",
			"Pat Doe: Thanks. Our other service works fine with the same port.",
			"Kim Poe: This works also when a site has several kinds of network.",
		},
	} {
		for _, reply := range replies {
			if confirms(reply) {
				t.Errorf("%s confirms: %q", kind, reply)
			}
		}
	}
}

func TestWhatConfirms(t *testing.T) {
	for _, reply := range []string{
		"I tried it and it works.",
		"Thanks, the job ran to completion this time.",
		"That seems to have done it.",
		"It binds fine now.",
		"Thanks, I managed to get it working with your setting.",
		"That fixed it, though I don't understand why.",
		"Now it runs without errors.",
		"Perfect, it reads the file now.",
		"Good call, no more bind errors.",
		"Thank you, reinstalling frob worked.",
		"The setting worked, and I will tidy the rest of the file when I have time. Many thanks.",
		"It had been failing since last week, and your setting fixed it.",
		"That fixed it. It had worked before the upgrade, which confused me.",
	} {
		if !confirms("Pat Doe: " + reply) {
			t.Errorf("%q does not confirm", reply)
		}
	}
}
