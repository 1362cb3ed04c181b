package i18n

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"
)

var (
	argumentInText = regexp.MustCompile(`\{\{(?:with |if )?\.(\w+)`)
	// A code's comment starts with the names of its arguments.
	codeInSource = regexp.MustCompile(`(?m)\bCode += "(\w+)"(?: +// (.*))?`)
	idInSource   = regexp.MustCompile(`(?:\b(?:t|counted)\(ctx, |\bcountedIn\(l, |\bcolumn\(|\.[TN]\(|\b[aA]bout\([^"\n]*)"(\w+\.[\w.]+)"[,)]`)
)

func entries(t *testing.T) map[string]entry {
	t.Helper()
	all, err := readEntries()
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func argumentsOf(text string) (names []string) {
	for _, match := range argumentInText.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// findInSource searches all of the module's own code.
func findInSource(t *testing.T, pattern *regexp.Regexp) (matches [][]string) {
	t.Helper()
	module := os.DirFS("../..")
	err := fs.WalkDir(module, ".", func(name string, file fs.DirEntry, err error) error {
		if err == nil && name != "." && file.IsDir() && strings.HasPrefix(file.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(module, name)
		matches = append(matches, pattern.FindAllStringSubmatch(string(text), -1)...)
		return err
	})
	if err != nil || len(matches) < 50 {
		t.Fatalf("found %d matches of %s: %v", len(matches), pattern, err)
	}
	return matches
}

func TestEveryMessageIsInBothLanguages(t *testing.T) {
	t.Parallel()
	for id, e := range entries(t) {
		if e.English == "" || e.Spanish == "" || (e.EnglishOne == "") != (e.SpanishOne == "") {
			t.Errorf("%s lacks a translation", id)
		}
		if en, es := argumentsOf(e.English), argumentsOf(e.Spanish); !slices.Equal(en, es) {
			t.Errorf("%s uses %v in English, but %v in Spanish", id, en, es)
		}
		for _, text := range []string{e.English, e.EnglishOne, e.Spanish, e.SpanishOne} {
			if _, err := template.New(id).Parse(text); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestEveryCodeHasASentence(t *testing.T) {
	t.Parallel()
	all := entries(t)
	for _, match := range findInSource(t, codeInSource) {
		id, comment := "reason."+match[1], match[2]
		message, found := all[id]
		if !found {
			t.Errorf("the catalogue lacks %s", id)
		}
		for _, name := range argumentsOf(message.English) {
			if !strings.Contains(comment, name) {
				t.Errorf("%s uses %q, which its code's comment does not name", id, name)
			}
		}
	}
}

func TestEveryIDInTheCodeHasAMessage(t *testing.T) {
	t.Parallel()
	all := entries(t)
	for _, match := range findInSource(t, idInSource) {
		if _, found := all[match[1]]; !found {
			t.Errorf("the catalogue lacks %s", match[1])
		}
	}
}
