package roles

import (
	"strings"
	"testing"

	"errlore/corpus"
)

const question = `The solver stops as soon as I run it on two nodes of our cluster.
Error: package ‘grid’ could not be loaded on rank 1
Has anybody seen this with the current release?
`

// roleLetters stand for the roles, in order, at the start of each line of a case. A blank line has none.
const roleLetters = "ocqnasfld"

// roleCases are replies to question.
var roleCases = map[string]string{
	"long sentences that are full of names": `
o 1)      The launcher has to be the one that was built with the library on all of the nodes.

o The version of grid is 3.3.1-5, of mesh it is 2.4.4-7 or 2.5.1-6, and the solver is 2.5.0-2.

o The trouble is that there is no flag in this release that you can pass to grid_open(path);`,
	"a paragraph straight after output": `
c Error: no launcher found
o This comes from the old wrapper, which looks in the wrong folder. The new one reads the path from the environment, and it is in the current release of the solver too.`,
	"signature escaped by PGP": `
o Rebuild it.

s - --
s Sam Roe
s All models are wrong, and some of them are slow as well.`,
	"a disclaimer that the list cut short": `
o Rebuild it.

l This message may hold confidential matter that is not...{{dropped:7}}`,
	"a wordy card with a telephone number, and output below it": `
o Rebuild it.

s Sam Roe; head of the group for grids and meshes;
s office 12, phone [phone]; fax [phone];
c $ solver --rebuild --prefix=/opt/solver`,
	"a boxed disclaimer, with a note below it": `
o Rebuild it.

l This e-mail is privileged and confidential. If you are not the
l intended recipient, delete it and notify the sender at once.

o Checked by the mail gateway
c ##########`,
	"notes of a phone and of its mailer": `
o Rebuild it.

s Sent from my phone.
s Get Outlook for Android`,
	"a card under a title, and then a footnote": `
o Rebuild it, as [1] says.

s Dr. Sam Roe
s Tel.: [phone]

c [1] https://example.org/2020/05/04/build-12345`,
	"the author's name in a sentence": `
o Rebuild it.

o Sam Roe is the name to give at the desk when you call them.
o Their number is [phone], and they answer on working days.`,
	"the list owner's own footer line": `
o Rebuild it.

f _______________________________________________
f solver-users mailing list
f Opinions here are those of the people who post them.`,
	"top post, rewrapped and with ? for quotes": `
o Rebuild it.

a On Mon, May 4, 2020 at 9:41 AM Pat Doe <
a [email]> wrote:
q > The solver stops as soon as I run it on two
q > nodes of our
q > cluster.
q > Error: package ?grid? could not be loaded on rank 1`,
	"interleaved with bars": `
a On 4 May 2020 at 09:41, Pat Doe wrote:
q | The solver stops as soon as I run it on two nodes of our cluster.

o Which launcher?

q | Has anybody seen this with the current release?
o No.`,
	"colons as marks": `
o Hello,
q : The solver stops as soon as I run it on two nodes of our cluster.
q : Has anybody seen this with the current release?

o Not so far.`,
	"greeting below the attribution": `
a On 4 May 2020 at 09:41, Pat Doe wrote:
o Hi Pat,

q > Has anybody seen this with the current release?

o Not so far.`,
	"Outlook": `
o Rebuild it.
s Sent from my phone

a -----Original Message-----
a From: Pat Doe [mailto:[email]]
a Sent: Monday, May 4, 2020 9:41 AM
a Subject: solver stops

q The solver stops as soon as I run it on two nodes of our cluster.`,
	"answers inside an Outlook quote": `
o My answers are inline.

a *Von:* Pat Doe
a *Gesendet:* Montag, 4. Mai 2020 09:41
a *Betreff:* solver stops

q The solver stops as soon as I run it on two nodes of our cluster.
o That needs a shared disk.
q Has anybody seen this with the current release?`,
	"quote wrapped without marks": `
q > The solver stops as soon as I run it on two nodes
q of our
q > cluster.

o Rebuild it.`,
	"prompts": `
o It works for me:
c > library(grid)
c > f(1)
c [1] 2

o And in Python:
c >>> import grid

o >From there on it is easy.`,
	"a quoted manual": `
o The manual is clear:

n > Every rank must be able to read the library folder, and each must find the same version there.`,
	"fences and compiler margins": `
c ` + "```" + `
c > The solver stops as soon as I run it on two nodes of our cluster.
c ` + "```" + `

c a.c:3:5: error: expected expression
c       |     ^`,
	"dashes around an MPI error": `
o I get this too.

c --------------------------------------------------------------------------
c The launcher was unable to start the program on one node

c Check that it is there.
c --------------------------------------------------------------------------`,
	"signature, notice, footer and debris": `
o Rebuild it.

s -- 
s Sam Roe
s Example University

l This e-mail is confidential. If you are not the intended recipient, please
l notify the sender and delete it.
f _______________________________________________
f users mailing list
f https://lists.example.org/mailman/listinfo/users
d -------------- next part --------------
d An HTML attachment was scrubbed...
d URL: <https://lists.example.org/attachment.html>`,
	"signature without dashes": `
o Regards,
o Sam
s Example Institute
s Tel: +1 555 010 0000`,
	"dashes as a separator": `
o Here is my setup.
o --
o Solver version 2.1 on Linux`,
	"output below the signature": `
s -- 
s Sam Roe

c $ mpirun -np 2 ./a.out
c Segmentation fault`,
	"encoded parts": `
o Rebuild it.
d --Boundary-0001-123456
d Content-Type: text/html; charset=utf-8
d Content-Transfer-Encoding: quoted-printable

d <div style=3D"margin: 0">Rebuild =
d it.</div>
d --Boundary-0001-123456--
` + strings.Repeat("d "+strings.Repeat("QUJDREVGR0hJSktMbW5vcHFyc3R1", 3)+"\n", 3),
	"a SIP request is no quoted mail": `
c From: <sip:pat@example.org>;tag=1
c To: <sip:sam@example.org>
c Date: Mon, 04 May 2020 09:41:00 GMT

o Why is it refused?`,
	"other messages of a digest": `
o Rebuild it.

a > Message: 1
a > Date: Mon, 4 May 2020 08:00:00 +0000
a > From: Kim Poe
a > Subject: Workshop in June
a >
q > Registration for the summer workshop is now open to everybody.`,
}

func unlabel(labelled string) string {
	var text strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(labelled, "\n")) {
		text.WriteString(line[min(2, len(line)-1)/2*2:])
	}
	return text.String()
}

func label(m *corpus.Message) string {
	text := "\n"
	for role, block := range m.Blocks() {
		for line := range strings.Lines(block) {
			if line != "\n" {
				text += roleLetters[role:role+1] + " "
			}
			text += line
		}
	}
	return text
}

func TestRoles(t *testing.T) {
	for name, want := range roleCases {
		got := Annotate([]corpus.Message{
			{ID: "q", Subject: "solver stops", Text: question},
			{ID: "r", Subject: "Re: solver stops", ReplyTo: "q", Author: "Sam Roe", Text: unlabel(want)},
		})
		if len(got) != 2 {
			t.Errorf("%s: %d messages", name, len(got))
		} else if label(&got[1]) != want {
			t.Errorf("%s: got%s", name, label(&got[1]))
		}
	}
}
