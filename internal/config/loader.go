package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"relevo/internal/config/mapping"
)

// Mistake is one thing wrong with a config. It quotes no value that could be a secret.
type Mistake struct {
	File  string
	Line  int
	Key   string
	Cause string
}

func (m Mistake) String() string {
	if m.Key == "" {
		return fmt.Sprintf("%s:%d: %s", m.File, m.Line, m.Cause)
	}
	return fmt.Sprintf("%s:%d: %s: %s", m.File, m.Line, m.Key, m.Cause)
}

// Mistakes is everything wrong with a config, in the order of its lines.
type Mistakes []Mistake

func (ms Mistakes) Error() string {
	lines := make([]string, len(ms))
	for i, m := range ms {
		lines[i] = m.String()
	}
	return strings.Join(lines, "\n")
}

// loader is the state of one reading. It goes on after a mistake, so that the
// user hears of all of them at once.
type loader struct {
	from     Origin
	parsing  string // the file
	compiler mapping.Compiler
	mistakes Mistakes
	// filled has the ${…} values used since it was last replaced. See collect.
	filled map[string]string

	uses      map[string][]string
	included  []Included
	envRead   map[string]string
	filesRead map[string][]byte
}

func newLoader(from Origin) *loader {
	l := &loader{from: from, filled: map[string]string{}, envRead: map[string]string{}, filesRead: map[string][]byte{}}
	l.compiler.Value = l.valueOf
	return l
}

// report is for a mistake in the file that is being parsed.
func (l *loader) report(line int, cause string) {
	l.note(Mistake{File: l.parsing, Line: line, Cause: cause})
}

func (l *loader) note(mistake Mistake) {
	mistake.Cause = strings.ReplaceAll(mistake.Cause, "\n", " ")
	if !slices.Contains(l.mistakes, mistake) {
		l.mistakes = append(l.mistakes, mistake)
	}
}

func (l *loader) err() error {
	if len(l.mistakes) == 0 {
		return nil
	}
	slices.SortStableFunc(l.mistakes, func(a, b Mistake) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return l.mistakes
}

func (l *loader) valueOf(reference string) (value string, err error) {
	switch kind, name, _ := strings.Cut(reference[len("${"):len(reference)-len("}")], ":"); {
	case name == "":
		value, err = l.readEnv(kind)
	case kind == "file":
		value, err = l.readFile(name)
		value = strings.TrimRight(value, "\n")
	default:
		value, err = l.readSecret(name, l.uses[name])
	}
	if err == nil {
		l.filled[reference] = value
	}
	return value, err
}

// collect gives the ${…} values that read used.
func (l *loader) collect(read func()) map[string]string {
	outer := l.filled
	l.filled = map[string]string{}
	read()
	inner := l.filled
	l.filled = outer
	return inner
}

func asText(raw []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), raw) // these decoders replace what they can't read
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
