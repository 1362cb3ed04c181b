package watch

import (
	"strings"
	"unicode"

	"relevo/models"
)

// Message is news in words. Its texts are plain, and each channel keeps them so.
type Message struct {
	Title string
	Parts []Part
}

// Part is a paragraph or a list, with or without a heading.
type Part struct {
	Heading string
	Lines   []Line
}

// Line is a sentence or an item. Path is the page of the dashboard that it leads to, if any.
type Line struct {
	Text, Path string
	Item       bool
	Entity     string // the name of the one that it is about, if it is
}

// A parcel is all that a channel needs.
type parcel struct {
	Message
	notification models.Notification
	alert        *models.Alert // nil for a test or a digest
	site         string
}

// oneLine keeps a sender's text from passing for a line of ours.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}

// text is the whole message, with all but its addresses put through escape.
func (p parcel) text(escape func(string) string) string {
	lines := []string{escape(p.Title)}
	for i, part := range p.Parts {
		if i > 0 {
			lines = append(lines, "")
		}
		if part.Heading != "" {
			lines = append(lines, escape(part.Heading)+":")
		}
		for _, line := range part.Lines {
			text := escape(line.Text)
			if line.Item {
				text = "- " + text
			}
			if line.Path != "" {
				text += " " + p.site + line.Path
			}
			lines = append(lines, text)
		}
	}
	return strings.Join(lines, "\n")
}
