package answer

import (
	"strings"
	"unicode"

	"errlore/internal/lazy"
	"errlore/internal/weburl"
	"errlore/text/ascii"
	"errlore/text/shorten"
)

// Style is how one medium shows text. Each function takes untrusted text, and keeps it text.
type Style struct {
	// Text and Strong are for one line.
	Text, Strong func(line string) string
	// Link is given an http or https address.
	Link func(label, address string) string
	// Quote shows lines exactly as they are, and Written shows an admin's Markdown.
	Quote, Written func(lines string) string
	// Open says how to read a thread when there is no page to link to.
	Open func(id string) string
}

// Markdown is CommonMark, as Mattermost, GitHub and assistants read it.
var Markdown = Style{
	Text:   markdownText,
	Strong: func(line string) string { return "**" + markdownText(line) + "**" },
	Link: func(label, address string) string {
		return "[" + markdownText(label) + "](" + safeAddress(address) + ")"
	},
	Quote:   markdownQuote,
	Written: func(lines string) string { return defuse(Printable(lines)) },
	Open:    func(id string) string { return "thread `" + markdownText(id) + "`" },
}

// Discord is Markdown, except that a fence cannot be made longer than what it holds.
var Discord = Style{
	Text: Markdown.Text, Strong: Markdown.Strong, Link: Markdown.Link, Written: Markdown.Written, Open: Markdown.Open,
	Quote: func(lines string) string { return fixedFence(defuse(Printable(lines))) },
}

// Slack is mrkdwn, which has no way to escape its marks; an invisible character beside one disarms it.
var Slack = Style{
	Text:   slackText,
	Strong: func(line string) string { return "*" + slackText(line) + "*" },
	Link: func(label, address string) string {
		return "<" + slackEntities.Replace(safeAddress(address)) + "|" + slackText(label) + ">"
	},
	Quote:   func(lines string) string { return fixedFence(slackEntities.Replace(defuse(Printable(lines)))) },
	Written: func(lines string) string { return slackEntities.Replace(defuse(Printable(lines))) },
	Open:    Markdown.Open,
}

// Terminal is plain text, with or without colour.
func Terminal(colour bool) Style {
	paint := func(code, text string) string {
		if !colour {
			return text
		}
		return "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	quote := func(lines string) string { return "    " + strings.ReplaceAll(Printable(lines), "\n", "\n    ") }
	return Style{
		Text: Line, Strong: func(line string) string { return paint("1", Line(line)) }, Quote: quote, Written: quote,
		Link: func(label, address string) string { return Line(label) + " <" + paint("36", Line(address)) + ">" },
		Open: func(id string) string { return paint("36", "errlore show "+Line(id)) },
	}
}

const invisible = "\u200b"

var (
	markdownMarks = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`,
		"~", `\~`, "|", `\|`, "&", `\&`, "$", `\$`, "@", "@"+invisible)
	slackEntities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	slackMarks    = strings.NewReplacer("`", "'", "*", invisible+"*"+invisible, "~", invisible+"~"+invisible, "@", "@"+invisible)
	addressMarks  = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "|", "%7C", " ", "%20", `\`, "%5C", "`", "%60", `"`, "%22", "@", "%40")
	// mention leaves user@host and openmpi@4.1 alone, so that commands can be copied.
	mention = lazy.Regexp(`(?i)@(?:everyone|channel|here|all\b)|<(?:@|!(?:everyone|channel|here|all|group|subteam))`)
)

func markdownText(line string) string { return defuse(markdownMarks.Replace(Line(line))) }

func slackText(line string) string { return slackEntities.Replace(slackMarks.Replace(Line(line))) }

func safeAddress(address string) string { return addressMarks.Replace(Line(address)) }

// defuse keeps text from calling a whole channel.
func defuse(text string) string {
	return mention().ReplaceAllStringFunc(text, func(call string) string {
		if strings.HasPrefix(call, "<@") {
			return "<" + invisible + "@" + invisible
		}
		return call[:1] + invisible + call[1:]
	})
}

func markdownQuote(lines string) string {
	lines = defuse(Printable(lines))
	longest, run := 2, 0
	for _, r := range lines {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + lines + "\n" + fence
}

func fixedFence(lines string) string {
	return "```\n" + strings.ReplaceAll(lines, "``", "`"+invisible+"`"+invisible) + "\n```"
}

var escapeSequence = lazy.Regexp(`\x1b\[[0-9;?]*[A-Za-z]`)

// Printable removes what would steer a terminal, or turn the text around. Lines and tabs stay.
func Printable(text string) string {
	if strings.Contains(text, "\x1b") {
		text = escapeSequence().ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		control := unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
		if control && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// Line makes one printable line of a text.
func Line(text string) string { return ascii.Squeeze(Printable(text)) }

// Clip shortens a text to a number of bytes, with a mark that cannot pass for the author's own dots.
func Clip(text string, limit int) string { return shorten.Marked(text, limit, " […]") }

func isWebAddress(address string) bool {
	_, ok := weburl.Parse(address)
	return ok
}
