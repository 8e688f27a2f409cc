package app

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"

	"errlore/corpus"
	"errlore/ingest/unpack"
	"errlore/text"
	"errlore/text/clue"
)

// MaxUpload bounds a log that is sent to a page, and what it unpacks to.
const MaxUpload = 128 << 20

// ErrUploadTooLarge refuses a log past MaxUpload. It is an ErrPasteTooLarge.
var ErrUploadTooLarge error = uploadTooLarge{}

type uploadTooLarge struct{}

func (uploadTooLarge) Unwrap() error { return ErrPasteTooLarge }
func (uploadTooLarge) Error() string {
	return fmt.Sprintf("the log is larger than the limit of %d MiB; send its end, or give it to “errlore search”, which has no limit", MaxUpload>>20)
}

// ReadLog returns a log whole if it fits in a paste, and else its telling lines.
func ReadLog(r io.Reader) (string, error) {
	plain, err := unpack.Decompress(bufio.NewReader(r))
	if err != nil {
		return "", err
	}
	defer plain.Close()
	log, _, err := readPlainLog(plain)
	return log, err
}

// readPlainLog reports whether the log had to be reduced.
func readPlainLog(plain io.Reader) (log string, reduced bool, err error) {
	head, err := io.ReadAll(io.LimitReader(plain, MaxPaste+1))
	if err != nil {
		return "", false, err
	}
	if len(head) > MaxPaste {
		log, err = clue.Reduce(text.NewReader(io.MultiReader(bytes.NewReader(head), plain)))
		return log, true, err
	}
	decoded := text.Clean(text.Decode(head))
	log, err = FitPaste(decoded)
	return log, len(decoded) > MaxPaste, err
}

// FitPaste reduces a text that decoding has made too long.
func FitPaste(log string) (string, error) {
	if len(log) > MaxPaste {
		return clue.Reduce(strings.NewReader(log))
	}
	return log, nil
}

// ReadUpload is ReadLog for a stranger's log: it stops at MaxUpload, and says in plain words what is wrong.
func ReadUpload(name string, r io.Reader) (paste string, reduced bool, err error) {
	damaged := corpus.Invalid("%s is damaged, and cannot be unpacked", name)
	plain, err := unpack.Decompress(bufio.NewReader(r))
	if err != nil {
		return "", false, damaged
	}
	defer plain.Close()
	limited := &io.LimitedReader{R: plain, N: MaxUpload + 1}
	log := bufio.NewReader(limited)
	if start, _ := log.Peek(1024); unpack.IsZip(start) || unpack.IsTar(start) {
		return "", false, corpus.Invalid("%s is an archive of files; unpack it, and choose the log", name)
	}
	switch paste, reduced, err = readPlainLog(log); {
	case limited.N == 0:
		return "", false, ErrUploadTooLarge
	case err != nil:
		return "", false, damaged
	}
	return paste, reduced, nil
}
