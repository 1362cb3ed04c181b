package remote

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"relevo/internal/config/mapping"
)

// Systems cut a long value before they quote it, or show only its end. This file finds such parts.

// longestEscape is how many bytes one character may take, once it is escaped twice.
const longestEscape = 24

// An edge is the least of a value's start or end that gives it away.
type edge struct {
	chars   []rune // the whole value
	isStart bool
	length  int // in characters
	hint    string
	pattern func() *regexp.Regexp
}

// What a value shares with many others is no part of it: an address's scheme, and a mailbox's domain.
var (
	sharedStart = regexp.MustCompile(`^\w+://(?:www\.)?`)
	sharedEnd   = regexp.MustCompile(`@[a-z\d-]+(?:\.[a-z]{2,})+$`)
)

func edgesOf(value string) (edges []edge) {
	chars := []rune(value)
	for _, e := range []edge{
		{chars: chars, isStart: true, length: len(sharedStart.FindString(value)) + mapping.ShortestInside},
		{chars: chars, length: max(len(sharedEnd.FindString(value))+1, mapping.ShortestInside)},
	} {
		if e.length >= len(chars) {
			continue
		}
		least := string(chars[len(chars)-e.length:])
		if e.isStart {
			least = string(chars[:e.length])
		}
		e.hint = longestPlainRun(least)
		e.pattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(escapable(least)) })
		edges = append(edges, e)
	}
	return edges
}

// wipe takes out each start or end of the value, as far as it goes.
func (e edge) wipe(text, name string) string {
	if !strings.Contains(text, e.hint) {
		return text
	}
	var out strings.Builder
	signs := signPatterns{}
	for {
		at := e.pattern().FindStringIndex(text)
		if at == nil {
			return out.String() + text
		}
		from, to, first, length := at[0], at[1], 0, e.length
		if e.isStart {
			size, count := signs.following(text[to:], e.chars[length:])
			to, length = to+size, length+count
		} else {
			size, count := signs.preceding(text[:from], e.chars[:len(e.chars)-length])
			from, length = from-size, length+count
			first = len(e.chars) - length
		}
		out.WriteString(text[:from])
		if text[from:to] == string(e.chars[first:first+length]) {
			out.WriteString(partName(name, first, length))
		} else {
			out.WriteString(wiped)
		}
		text = text[to:]
	}
}

// partName is ${NAME:FIRST:LENGTH}, as a shell would have it, so that the part can be put back.
func partName(name string, first, length int) string {
	inside, isReference := strings.CutSuffix(name, "}")
	if !isReference {
		return wiped
	}
	return fmt.Sprintf("%s:%d:%d}", inside, first, length)
}

var partReference = regexp.MustCompile(`(\$\{[^}"]+):(\d+):(\d+)\}`)

// restoreParts undoes partName.
func restoreParts(body []byte, values map[string]string, in place) []byte {
	return partReference.ReplaceAllFunc(body, func(reference []byte) []byte {
		match := partReference.FindStringSubmatch(string(reference))
		chars := []rune(values[match[1]+"}"])
		first, _ := strconv.Atoi(match[2]) // one that is too long is out of range below
		length, _ := strconv.Atoi(match[3])
		if first > len(chars) || length > len(chars)-first {
			return reference
		}
		return []byte(in.escape(string(chars[first : first+length])))
	})
}

// signPatterns has the spellings of the signs that one search has met.
type signPatterns map[string]*regexp.Regexp

func (p signPatterns) find(pattern, text string) string {
	if p[pattern] == nil {
		p[pattern] = regexp.MustCompile(pattern)
	}
	return p[pattern].FindString(text)
}

// following says how many bytes at the start of a text spell how many of the characters.
func (p signPatterns) following(text string, chars []rune) (size, count int) {
	for _, char := range chars {
		rest := text[size:]
		spelling := string(char)
		if !isPlain(char) {
			spelling = p.find("^"+escapable(spelling), rest[:min(len(rest), longestEscape)])
		}
		if spelling == "" || !strings.HasPrefix(rest, spelling) {
			break
		}
		size, count = size+len(spelling), count+1
	}
	return size, count
}

// preceding is following for the end of both.
func (p signPatterns) preceding(text string, chars []rune) (size, count int) {
	for _, char := range slices.Backward(chars) {
		rest := text[:len(text)-size]
		spelling := string(char)
		if !isPlain(char) {
			spelling = p.find(escapable(spelling)+"$", rest[max(len(rest)-longestEscape, 0):])
		}
		if spelling == "" || !strings.HasSuffix(rest, spelling) {
			break
		}
		size, count = size+len(spelling), count+1
	}
	return size, count
}
