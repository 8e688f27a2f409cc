package mail

import (
	"bytes"
	"cmp"
	"fmt"
	"mime"
	"net/url"
	"strconv"
	"strings"

	"errlore/corpus"
	"errlore/ingest/post"
	"errlore/text"
)

var (
	errTooDeep = fmt.Errorf("MIME parts are nested deeper than the limit of %d levels", post.MaxDepth)
	errTangled = fmt.Errorf("MIME parts are too large for how deeply they are nested; the limit is %d levels, and fewer for large parts", post.MaxDepth)
)

// content gathers what the parts of one message hold.
type content struct {
	texts       []string
	attachments []corpus.Attachment
	digest      [][]byte // the messages of a multipart/digest
	charset     string   // the first that a part names, which unencoded headers are taken to share
	budget      *budget
}

// budget bounds the work on one message. Each level of nesting reads its parts again, and
// attachments unpack, so size alone does not bound it.
type budget struct{ scan, unpack int }

func newBudget() *budget { return &budget{scan: 8 * post.MaxSize, unpack: post.MaxSize} }

// part is one MIME entity, with its body still encoded.
type part struct {
	header    header
	body      []byte
	mediaType string
	params    map[string]string
}

func newPart(h header, body []byte) part {
	mediaType, params := parseMediaType(h.get("Content-Type"))
	if !strings.Contains(mediaType, "/") {
		mediaType = "text/plain"
	}
	return part{h, body, mediaType, params}
}

// parseMediaType keeps what it can of a value that the standard parser refuses, such as one with an
// unquoted file name, a repeated parameter or a missing semicolon.
func parseMediaType(value string) (string, map[string]string) {
	if value == "" {
		return "", nil
	}
	mediaType, params, err := mime.ParseMediaType(value)
	lostParams := len(params) == 0 && strings.Contains(value, "=")
	if err == nil && !lostParams {
		return mediaType, params
	}
	params = map[string]string{}
	for item := range strings.SplitSeq(value, ";") {
		key, v, _ := strings.Cut(item, "=")
		key = strings.ToLower(strings.TrimSpace(key))
		key, v = key[strings.LastIndexByte(key, ' ')+1:], strings.TrimSpace(v)
		if quoted, ok := strings.CutPrefix(v, `"`); ok {
			v, _, _ = strings.Cut(quoted, `"`)
		}
		if label, escaped, ok := strings.Cut(v, "''"); ok && strings.HasSuffix(key, "*") {
			raw, _ := url.PathUnescape(escaped)
			key, v = strings.TrimRight(key, "*0"), decodeCharset([]byte(raw), label)
		}
		params[key] = cmp.Or(params[key], v)
	}
	return strings.ToLower(value[:strings.IndexAny(value+";", "; ")]), params
}

// name returns the file name in a part's Content-Type.
func (p part) name(charset string) string {
	if p.params["name"] == "" {
		return ""
	}
	_, params := parseMediaType(p.header.words("Content-Type", charset))
	return params["name"]
}

func (p part) decoded() []byte {
	return decodeTransfer(p.body, p.header.get("Content-Transfer-Encoding"))
}

func (c *content) add(p part, depth int) error {
	if depth > post.MaxDepth {
		return errTooDeep
	}
	if c.budget.scan -= len(p.body); c.budget.scan < 0 {
		return errTangled
	}
	c.charset = cmp.Or(c.charset, p.params["charset"])
	disposition, params := parseMediaType(p.header.words("Content-Disposition", c.charset))
	name := DecodeWords(cmp.Or(params["filename"], p.name(c.charset)))
	attached := disposition == "attachment" && len(c.texts) > 0
	inline := name == "" && !attached
	// HyperKitty keeps a mail's HTML version as an attachment of this name.
	if name == "attachment.html" || name == "attachment.htm" {
		if inline = len(c.texts) == 0; !inline {
			return nil
		}
	}
	switch {
	case strings.HasPrefix(p.mediaType, "multipart/"):
		return c.addMultipart(p, depth)
	case p.mediaType == "message/rfc822" || p.mediaType == "message/global":
		return c.addForwarded(p, depth)
	case inline && p.mediaType == "text/html":
		body, err := HTMLText(text.DecodeAs(p.decoded(), "text/html; charset="+strconv.Quote(p.params["charset"])))
		c.addText(body)
		return err
	case inline && p.readsAsText(depth):
		body := text.Clean(decodeCharset(p.decoded(), p.params["charset"]))
		if strings.EqualFold(p.params["format"], "flowed") {
			body = unflow(body, strings.EqualFold(p.params["delsp"], "yes"))
		}
		c.addText(c.detachUUEncoded(body))
	default:
		c.addAttachment(name, p)
	}
	return nil
}

// detachUUEncoded makes attachments of the files that are uuencoded in a text, as they were before MIME.
func (c *content) detachUUEncoded(body string) string {
	if !strings.Contains(body, "begin ") || !strings.Contains(body, "\nend") {
		return body
	}
	return uuencoded().ReplaceAllStringFunc(body, func(file string) string {
		m := uuencoded().FindStringSubmatch(file)
		c.addAttachment(m[1], part{body: decodeUU([]byte(m[2])), mediaType: "application/octet-stream"})
		return ""
	})
}

func (c *content) addText(body string) {
	if body = Trim(body); body != "" {
		c.texts = append(c.texts, body)
	}
}

// Trim takes the blank lines off both ends of a message's text, and keeps the first line's indent.
func Trim(body string) string {
	body = strings.TrimRight(body, " \t\n")
	blank := len(body) - len(strings.TrimLeft(body, " \t\n"))
	return body[strings.LastIndexByte(body[:blank], '\n')+1:]
}

// HTMLText returns the text of a mail's HTML.
func HTMLText(html string) (string, error) {
	doc, err := text.ParseHTML(html)
	if err != nil {
		return "", err
	}
	return text.FromHTML(doc.Selection), nil
}

func (c *content) addMultipart(p part, depth int) error {
	raws := splitParts(p.body, p.params["boundary"])
	if raws == nil {
		raws = splitParts(p.body, findBoundary(p.body))
	}
	if raws == nil {
		c.addText(text.Clean(text.Decode(p.decoded())))
		return nil
	}
	if p.mediaType == "multipart/alternative" {
		return c.addBest(raws, depth)
	}
	for _, raw := range raws {
		child := newPart(splitHeader(raw))
		isMessage := child.mediaType == "message/rfc822" || child.header.get("Content-Type") == ""
		if p.mediaType == "multipart/digest" && isMessage {
			c.digest = append(c.digest, child.decoded())
		} else if err := c.add(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// addBest takes the text of the first alternative, the plainest, unless that is a mere stub ("this
// message is in HTML"). Attachments count from all of them: Apple Mail puts them in the HTML one.
func (c *content) addBest(raws [][]byte, depth int) error {
	var best string
	var failure error
	for _, raw := range raws {
		child := newPart(splitHeader(raw))
		pointsToHTML := len(best) < 200 && strings.Contains(best, "HTML")
		stub := best == "" || pointsToHTML
		if !stub && strings.HasPrefix(child.mediaType, "text/") {
			continue
		}
		choice := content{budget: c.budget, charset: c.charset}
		failure = cmp.Or(failure, choice.add(child, depth+1))
		if body := strings.Join(choice.texts, "\n\n"); stub && len(body) > 2*len(best) {
			best = body
		}
		c.attachments, c.charset = append(c.attachments, choice.attachments...), cmp.Or(c.charset, choice.charset)
	}
	if best == "" {
		return failure
	}
	c.addText(best)
	return nil
}

// addForwarded sets an attached message below the text, as a mailer does when it forwards inline.
func (c *content) addForwarded(p part, depth int) error {
	inner := newPart(splitHeader(p.decoded()))
	block := "---------- Forwarded message ----------"
	for _, name := range []string{"From", "Date", "Subject"} {
		if value := inner.header.words(name, cmp.Or(inner.params["charset"], c.charset)); value != "" {
			block += "\n" + name + ": " + DecodeWords(value)
		}
	}
	c.addText(block)
	return c.add(inner, depth+1)
}

// splitParts returns the parts between the boundary lines. A missing last boundary loses nothing.
func splitParts(body []byte, boundary string) (parts [][]byte) {
	if boundary == "" {
		return nil
	}
	delimiter := []byte("--" + boundary)
	start, at := -1, 0
	for line := range bytes.Lines(body) {
		rest, found := bytes.CutPrefix(line, delimiter)
		rest, last := bytes.CutPrefix(rest, []byte("--"))
		if found && isBlank(rest) {
			if start >= 0 {
				parts = append(parts, bytes.TrimSuffix(bytes.TrimSuffix(body[start:at], []byte("\n")), []byte("\r")))
			}
			if last {
				return parts
			}
			start = at + len(line)
		}
		at += len(line)
	}
	if start >= 0 {
		parts = append(parts, body[start:])
	}
	return parts
}

// findBoundary returns the boundary of a multipart body whose header has lost it, or "". Only a
// mailer's note on MIME may come before it: anything else would be lost as the preamble.
func findBoundary(body []byte) string {
	for seen := 0; seen < 8 && len(body) > 0; seen++ {
		line := firstLine(body)
		body = body[len(line):]
		if boundary, ok := bytes.CutPrefix(line, []byte("--")); ok {
			if bytes.HasPrefix(bytes.ToLower(fieldName(body)), []byte("content-")) {
				return string(bytes.TrimSpace(boundary))
			}
			return ""
		}
		if !isBlank(line) && !bytes.Contains(line, []byte("MIME")) && !bytes.Contains(line, []byte("this format, some or all")) {
			return ""
		}
	}
	return ""
}

// readsAsText trusts a part's type, except that a whole message may be text under any type.
func (p part) readsAsText(depth int) bool {
	if strings.HasPrefix(p.mediaType, "text/") {
		return true
	}
	return depth == 0 && isText(p.decoded())
}
