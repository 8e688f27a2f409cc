package words

import (
	"iter"
	"strings"

	"errlore/text/ascii"
)

var (
	// Speaker words are those of someone who speaks, and Personal adds their hedges. Programs hardly ever print either.
	Speaker  = ascii.WordsOf(speakerWords)
	Personal = ascii.WordsOf(speakerWords, "i im hi hello guess seems maybe probably idea ideas")
	// Nor do they start a line with these.
	Grammar = ascii.WordsOf(`the a an this that these those it it's its is are was were be been but and or so if when because
		get gets got getting give gives gave giving see sees saw seeing says say said saying following same still however which
		there you your they he she with like about have has had would should will as then now also just throws shows
		some such what why how here do does did`)
	// Small words hold a sentence together.
	Small    = ascii.WordsOf(`i we you your my it this that the a an is are was be have has can will would not to of in with and but so if`)
	failures = ascii.WordsOf(failureWords)
	// Severities are what programs call their messages.
	Severities = ascii.WordsOf(failureWords, "warning warn")
	// Common are verbs, words of grammar and usual folders: no name of a product or a user.
	Common = ascii.WordsOf(`to of in on at by for from into since until under over after before between than not no all any both each only even
		use used uses using try tried trying run runs running ran install installed installing upgrade upgraded upgrading update updated updating
		download downloaded build built building test tested testing release released releases compile compiled need needs needed require requires required
		new newer newest old older latest current previous next last stable devel development dev beta alpha final recent same other another first
		found fixed fix works worked work fails failed want can could may might must will please yes well ok e.g i.e eg ie vs via per
		their his her its computing future source binary branch tag trunk master bump bumped change changed changes default min max minimum maximum least currently now today
		lib lib64 bin include share src usr opt local home tmp var etc apps software sw packages package library libs contrib versions resources files tags branches
		pkg file name id api doc docs en os pre post rc win win32 win64 x86 x64 x86_64 amd64 i386 i686 arm64 gnu pc unknown so dylib dll
		against versus minor major crash jar either provides become becomes user head news gui cran ieee artistic tools compiler stats4 results
		re date got sure called named say bug patch level number type size total info note warning error`)
)

// Plain yields the plain words of s, leaving out those inside paths, identifiers and options.
func Plain(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for s != "" {
			var word string
			word, s = ascii.Field(s)
			word = strings.TrimRight(strings.TrimLeft(word, "(*"), ",.;:!?)*")
			if ascii.Letters.At(word, 0) && !yield(word) {
				return
			}
		}
	}
}

// ReadAsSentence reports whether the words before a cue are part of a sentence.
func ReadAsSentence(lead string) bool {
	for word := range Plain(lead) {
		if Grammar.HasFold(word) || Personal.HasFold(word) {
			return true
		}
	}
	return false
}

// IsPersonal reports whether someone speaks in s.
func IsPersonal(s string) bool {
	for word := range Plain(s) {
		if word != "i" && Personal.HasFold(word) {
			return true
		}
	}
	return false
}

const speakerWords = "i'm i've i'd i'll my me we we're we've our thanks thank think anyone anybody sorry wonder wondering"

const failureWords = "error errors fatal critical severe exception panic fail failed failure err"

// IsFailure reports whether a word says that something failed.
func IsFailure(word string) bool { return failures.HasFold(word) || IsException(word) }

// NamesFailure reports whether a line's tag says that something failed: "[ERROR]", "fatal:", "KeyError:".
func NamesFailure(tag string) bool {
	for tag != "" {
		tag = tag[ascii.Letters.Index(tag, 0):]
		word := ascii.Letters.Leading(tag)
		if IsFailure(word) {
			return true
		}
		tag = tag[len(word):]
	}
	return false
}
