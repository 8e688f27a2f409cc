package version

import (
	"strings"

	"errlore/text/ascii"
	"errlore/text/words"
)

// naming is what the words before a version say of it.
type naming struct {
	product    string
	partner    string // a second product of the same version: "foo and bar report version 1.2"
	known      bool
	inPath     bool
	called     bool // the text calls it a version
	introduced bool // it follows a word such as "in" or "to"
	refused    bool // it is a number of something else
}

func (n naming) merit() int {
	merit := 0
	if n.known {
		merit |= knownMerit
	}
	if !n.inPath {
		merit |= proseMerit
	}
	return merit
}

var (
	versionWords = ascii.WordsOf(`version versions ver v release rel`)
	// These may stand between a product and the word "version".
	fillerWords = ascii.WordsOf(`is was report reports reported command commands package library module the its compiler driver`)
	// A number after one of these is no version.
	counterWords = ascii.WordsOf(`line lines section chapter figure fig table page step rfc http https sip port ip addr address host inet server
		time elapsed took mean median value score rate gain freq frequency load average about approximately than x y z
		compatibility gnupg mime-version content-type encoding xml html dtd xhtml license gpl lgpl apache-license doi arxiv icmp tcp udp via
		sect phase fax phone tel am pm`)
	// A version after one of these is of a part that the text does not name.
	partWords = ascii.WordsOf(`system runtime installation configuration distrib database repository client core wrong compatible
		site-packages dist-packages`)
	// These stand before a version without naming its product.
	vagueWords  = ascii.WordsOf(`whereas where while through once earlier later original case edit announce clarification description`)
	introducers = ascii.WordsOf(`in to with since from on under using until of than and or but`)
)

func isProductName(word string) bool {
	return len(word) > 1 && len(word) <= maxVersion && strings.Count(word, ".") < 2 && !containsVersion(word) && !isParticiple(word) && !ascii.HasSuffix(word, "-gnu", ".local") &&
		ascii.Letters[word[0]] && ascii.Last(word) != '-' && !words.IsHash(word) && !words.IsFileName(word) && !words.IsNodeName(word) &&
		!words.Common.HasFold(word) && !words.Grammar.HasFold(word) && !words.Personal.HasFold(word) && !counterWords.HasFold(word) && !vagueWords.HasFold(word) && !versionWords.HasFold(word)
}

func isParticiple(word string) bool {
	return len(word) > 5 && ascii.HasSuffix(word, "ed", "ing") && ascii.Lowers[word[0]]
}

// nameBefore finds the product that a version belongs to.
func nameBefore(text string, where place) naming {
	lead := text[max(0, where.start-96):where.start]
	if isUserAgent(lead) || isLoadedImage(lead) {
		return naming{refused: true}
	}
	if isOopsHeader(lead) {
		return naming{product: "linux", known: true}
	}
	if product, ok := dottedName(lead); ok {
		return naming{product: product, known: true}
	}
	called := false
	if ascii.HasSuffix(lead, " v.", " V.") {
		lead = lead[:len(lead)-1]
	}
	if n := len(lead); ascii.OneOf(ascii.Last(lead), "vV") && !ascii.Letters.At(lead, n-2) {
		lead, called = lead[:n-1], true
	}
	var name naming
	switch {
	case isAttached(lead):
		name = nameInToken(lead, text[where.end:])
	case isValue(lead):
		name.refused = true
	default:
		name = spokenName(lead, text[where.start:where.end], called)
	}
	if next, _ := ascii.Field(ascii.TrimLeft(text[where.end:min(len(text), where.end+16)])); versionWords.HasFold(strings.TrimRight(next, ".,")) {
		name.called = true
	}
	return name
}

// dottedName reads the name in a banner or a folder such as "vasp.6.4.2".
func dottedName(lead string) (string, bool) {
	lead, dotted := strings.CutSuffix(lead, ".")
	word := lead[ascii.Name.SkipBack(lead, len(lead)):]
	if !dotted || isEverydayWord(word, 1) {
		return "", false
	}
	return knownProduct(word)
}

// isAttached reports whether a name runs up to the version that follows lead.
func isAttached(lead string) bool {
	joined := ascii.OneOf(ascii.Last(lead), `-_/\@`) && ascii.Alnums.At(lead, len(lead)-2)
	return joined || ascii.Letters.Ends(lead) || ascii.HasSuffix(lead, "==", "+-")
}

// isValue reports whether the number that follows lead is a setting, or the end of another number.
func isValue(lead string) bool {
	if ascii.Last(lead) == '=' {
		return !ascii.HasSuffix(strings.ToLower(ascii.LastField(lead)), "version=", ">=")
	}
	return ascii.OneOf(ascii.Last(lead), ".-")
}

// nameInToken reads an attached name, and minds whether it and the version are part of a path.
func nameInToken(lead, after string) naming {
	name, token := attachedName(lead), ascii.LastField(lead)
	deep := strings.Count(token, "/")+strings.Count(token, `\`) > 1
	inFileName := ascii.Last(lead) == '_' && !name.known
	name.inPath, name.called = deep || inFileName || ascii.HasPrefix(after, "/", `\`), true
	// Any folder may hold one named for a version; only in a software tree is it a product.
	amongFolders := deep || strings.HasPrefix(after, "/")
	folder := amongFolders && ascii.HasSuffix(lead, "/", `\`) && !ascii.Contains(token, "/opt/", "/apps/", "/software/", "/sw/", "/modulefiles/", "/Cellar/")
	name.refused = name.refused || isBuildArtefact(token[strings.LastIndexAny(token, `/\`)+1:])
	if !name.known {
		name.refused = name.refused || folder || strings.HasPrefix(after, ".so")
	}
	return name
}

// isOopsHeader reports whether lead ends in the taint flags that the kernel prints before its release.
func isOopsHeader(lead string) bool {
	return ascii.HasSuffix(lead[:taintFlags.SkipBack(lead, len(lead))], "Not tainted", "Tainted:")
}

var taintFlags = ascii.Uppers.With(" ")

// isUserAgent recognises a browser's line in a log, which names products that it merely imitates.
func isUserAgent(lead string) bool {
	return ascii.Contains(lead[strings.LastIndexByte(lead, '\n')+1:], "Mozilla/", "Gecko", "AppleWebKit/")
}

// platforms end the names of what is made for them: "rpm-python", "mysql-connector-java".
var platforms = ascii.WordsOf(`python python2 python3 java perl ruby php go rust node mono dotnet linux darwin windows android ios`)

var attachedBytes = ascii.Name.With("+")

// attachedName reads the name in "openmpi-1.10", "intelmpi/5.0.2", "Rcpp_1.0.5", "numpy==1.26" or "python3.11".
func attachedName(lead string) naming {
	glued := ascii.Letters.Ends(lead)
	lead = strings.TrimRight(lead, `-_/\@=`)
	lead = strings.TrimSuffix(lead, "/Versions") // a macOS framework
	word := strings.TrimLeft(lead[attachedBytes.SkipBack(lead, len(lead)):], ".-_")
	for tail := word; ; {
		meansProduct := !isEverydayWord(tail, 1) || tail == "node"
		gluedName := glued && tail != "r"
		mayName := meansProduct || gluedName
		product, ok := knownProduct(tail)
		isBinding := tail != word && platforms.HasFold(tail)
		if ok && mayName && !isBinding {
			return naming{product: product, known: true}
		}
		cut := strings.IndexAny(tail, "-_")
		if cut < 0 {
			break
		}
		tail = tail[cut+1:]
	}
	isConstant := !ascii.Lowers.Any(word) && len(word) > 6
	if glued || isConstant || !isProductName(word) {
		return naming{refused: true}
	}
	return naming{product: Product(word)}
}

func containsVersion(word string) bool {
	for i := 1; i < len(word)-1; i++ {
		if word[i] == '.' && ascii.Digits[word[i+1]] {
			return true
		}
	}
	return false
}

var spokenBytes = ascii.Name.With("+#")

// wordsBefore returns up to six words that end a text, the nearest first. It looks across the break
// of a wrapped or quoted line, but not across the end of a sentence.
func wordsBefore(lead string, found []string) []string {
	for end := len(lead); len(found) < 6; {
		stop := wordGaps.SkipBack(lead, end)
		start := spokenBytes.SkipBack(lead, stop)
		endsSentence := start < stop && lead[stop-1] == '.' && !versionWords.HasFold(lead[start:stop-1])
		if start == stop || endsSentence || strings.Count(lead[stop:end], "\n") > 1 {
			break
		}
		found, end = append(found, strings.TrimSuffix(lead[start:stop], ".")), start
	}
	return found
}

// spokenName reads the name in "Open MPI 4.1", "Slurm version 20.08" or "gcc (GCC) 4.8.5".
func spokenName(lead, version string, called bool) naming {
	if open := strings.LastIndex(lead, " ("); open > 0 && strings.HasSuffix(lead, ") ") { // "gcc (Debian 12.2.0-14) 12.2.0"
		if product, ok := knownProduct(ascii.LastField(lead[:open])); ok {
			return naming{product: product, known: true}
		}
	}
	if product, ok := productOfBanner(lead); ok {
		return naming{product: product, known: true}
	}
	var buffer [6]string
	previous := wordsBefore(lead, buffer[:0])
	name := naming{called: called}
	if len(previous) > 0 && versionWords.HasFold(previous[0]) {
		previous, name.called = previous[1:], true
		for len(previous) > 1 && isFiller(previous[0]) {
			previous = previous[1:]
		}
	} else if len(previous) > 2 && previous[0] == "is" && versionWords.HasFold(previous[1]) {
		previous, name.called = previous[2:], true
	} else if len(previous) > 1 && linkWords.Has(previous[0]) {
		name.product, name.known = knownPhrase(previous[1:]) // "upgraded gcc to 9.1"
	}
	if len(previous) == 0 || name.known {
		return name
	}
	if name.product, name.known = knownPhrase(previous); name.known {
		name.refused = strings.Contains(version, "-") && ascii.HasSuffix(lead, "(Debian ", "(Ubuntu ", "(Red Hat ") // a package's build
		return name
	}
	word := previous[0]
	if strings.HasSuffix(lead, word+"(") { // an argument
		return naming{refused: true}
	}
	name.introduced, name.refused = introducers.HasFold(word), counterWords.HasFold(word) || partWords.HasFold(word)
	sameLine := !strings.Contains(lead[strings.LastIndex(lead, word):], "\n")
	mark := ascii.Last(ascii.Trim(lead))
	unlikeWord := isCamelCase(word) && mark != ':'
	unlikeNumber := unlikeWord || strings.Count(version, ".") > 1
	standsAsName := sameLine && mark != '=' && unlikeNumber
	named := name.called || standsAsName
	if named && isProductName(word) && !isVerb(previous) {
		name.product = Product(word)
		if len(previous) > 2 && name.called && previous[1] == "and" && isProductName(previous[2]) && strings.Contains(lead, " report") {
			name.partner = Product(previous[2])
		}
	}
	return name
}

// productOfBanner reads "GNU bash, version" and, with a subcommand, "gmx mdrun, version".
func productOfBanner(lead string) (string, bool) {
	lead, ok := strings.CutSuffix(lead, ", version ")
	if !ok {
		return "", false
	}
	var buffer [6]string
	previous := wordsBefore(lead, buffer[:0])
	for i := range min(len(previous), 2) {
		if product, ok := knownPhrase(previous[i:]); ok && !words.Small.Has(previous[0]) {
			return product, true
		}
	}
	return "", false
}

var subjects = ascii.WordsOf(`i we you it they not don't doesn't didn't t`)

// isVerb reports whether the first of some words, given last first, follows a subject: "it installs 1.0.2".
func isVerb(previous []string) bool { return len(previous) > 1 && subjects.HasFold(previous[1]) }

// knownPhrase finds the longest known name among words given last first.
func knownPhrase(previous []string) (string, bool) {
	var buffer [96]byte
	for n := min(len(previous), 4); n > 0; n-- {
		name := buffer[:0]
		for i := n - 1; i >= 0; i-- {
			name = squeeze(name, previous[i])
		}
		if product, ok := products()[string(name)]; ok && !isEverydayWord(previous[n-1], n) {
			return product, true
		}
	}
	return "", false
}

// isEverydayWord reports whether a one-word name is a product only when it has its capital.
func isEverydayWord(word string, count int) bool {
	everyday := count == 1 && everydayWords.Has(word)
	return everyday || !ascii.Letters.Any(word)
}

func isCamelCase(word string) bool { return ascii.Uppers.Any(word[1:]) && ascii.Lowers.Any(word) }

var wordGaps = ascii.Wide.With(" \t\r\n>:=\"'()*`")

var everydayWords, linkWords = ascii.WordsOf("r go make net node py"), ascii.WordsOf("to is from")

func isFiller(word string) bool { return fillerWords.HasFold(word) || versionWords.HasFold(word) }
