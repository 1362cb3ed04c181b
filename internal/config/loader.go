package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
	file     string
	env      func(string) (string, bool)
	compiler mapping.Compiler
	mistakes Mistakes
	// filled has the ${…} values used since it was last replaced. See collect.
	filled map[string]string
}

func newLoader(file string, env func(string) (string, bool)) *loader {
	l := &loader{file: file, env: env, filled: map[string]string{}}
	l.compiler.Value = l.valueOf
	return l
}

func (l *loader) report(line int, key, cause string) {
	mistake := Mistake{l.file, line, key, strings.ReplaceAll(cause, "\n", " ")}
	if !slices.Contains(l.mistakes, mistake) {
		l.mistakes = append(l.mistakes, mistake)
	}
}

func (l *loader) err() error {
	if len(l.mistakes) == 0 {
		return nil
	}
	slices.SortStableFunc(l.mistakes, func(a, b Mistake) int { return cmp.Compare(a.Line, b.Line) })
	return l.mistakes
}

func (l *loader) valueOf(reference string) (value string, err error) {
	name := reference[len("${") : len(reference)-len("}")]
	if path, isFile := strings.CutPrefix(name, "file:"); isFile {
		text, err := l.readFile(path)
		if err != nil {
			return "", err
		}
		value = strings.TrimRight(text, "\n")
	} else if value, _ = l.env(name); value == "" {
		return "", fmt.Errorf("the environment variable %s is not set", name)
	}
	l.filled[reference] = value
	return value, nil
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

// readFile reads a text file that the config names.
func (l *loader) readFile(path string) (string, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(l.file), path)
	}
	raw, err := os.ReadFile(path)
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return "", fmt.Errorf("can't read %s: %w", path, failure.Err)
	}
	return asText(raw), err
}

func asText(raw []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), raw) // these decoders replace what they can't read
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
