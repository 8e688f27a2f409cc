package search

// feature is one measure of how a thread compares with a paste. Most are shares from 0 to 1, in
// which a word or a frame counts by its rarity.
type feature int

const (
	wordsInThread feature = iota
	wordsInQuestion
	wordsRepeated
	wordFrequency
	rareWords
	rarestWord
	wordsInTitle
	titleInPaste
	headingInTitle
	headingInThread
	pairsInThread
	pairsInQuestion
	longestRun
	verbatim
	verbatimInQuestion
	details
	linesInThread
	linesInQuestion
	wordingInThread
	wordingInQuestion
	errorSpelling
	anyErrorInQuestion
	errorKey
	anyErrorPairs
	anyErrorLine
	allErrorsPairs
	allErrorsLine
	leadingErrorLine
	alignment
	anyAlignment
	questionAlignment
	topAlignment
	pasteAligned
	threadAligned
	namesAligned
	topFrame
	framesInThread
	rarestFrame
	sameFailure
	linkedTo
	// The features from here on describe the thread alone.
	threadWords
	threadMessages
	threadHasError
	threadHasTrace
	threadRemedies
	threadAge
	featureCount
)

var featureNames = [featureCount]string{
	wordsInThread:      "words-in-thread",
	wordsInQuestion:    "words-in-question",
	rareWords:          "rare-words",
	rarestWord:         "rarest-word",
	wordsRepeated:      "words-repeated",
	wordsInTitle:       "words-in-title",
	titleInPaste:       "title-in-paste",
	pairsInThread:      "pairs-in-thread",
	pairsInQuestion:    "pairs-in-question",
	longestRun:         "longest-run",
	verbatim:           "verbatim",
	verbatimInQuestion: "verbatim-in-question",
	linesInThread:      "lines-in-thread",
	linesInQuestion:    "lines-in-question",
	details:            "details",
	wordingInThread:    "wording-in-thread",
	wordingInQuestion:  "wording-in-question",
	errorSpelling:      "error-spelling",
	anyErrorInQuestion: "any-error-in-question",
	pasteAligned:       "paste-aligned",
	threadAligned:      "thread-aligned",
	namesAligned:       "names-aligned",
	errorKey:           "error-key",
	anyErrorPairs:      "any-error-pairs",
	anyErrorLine:       "any-error-line",
	allErrorsPairs:     "all-errors-pairs",
	allErrorsLine:      "all-errors-line",
	leadingErrorLine:   "leading-error-line",
	alignment:          "alignment",
	anyAlignment:       "any-alignment",
	questionAlignment:  "question-alignment",
	topAlignment:       "top-alignment",
	topFrame:           "top-frame",
	framesInThread:     "frames-in-thread",
	rarestFrame:        "rarest-frame",
	sameFailure:        "same-failure",
	wordFrequency:      "word-frequency",
	headingInTitle:     "heading-in-title",
	headingInThread:    "heading-in-thread",
	linkedTo:           "linked-to",
	threadRemedies:     "thread-remedies",
	threadAge:          "thread-age",
	threadWords:        "thread-words",
	threadMessages:     "thread-messages",
	threadHasError:     "thread-has-error",
	threadHasTrace:     "thread-has-trace",
}
