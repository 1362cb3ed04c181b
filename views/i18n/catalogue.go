// Package i18n says things in the reader's language: messages, reasons, times
// and amounts. Pages, the API and the command line share it.
package i18n

import (
	"embed"
	"fmt"
	"io/fs"
	"sync"

	"github.com/goccy/go-yaml"
	goi18n "github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"
)

// Each file maps ids to messages. Any file added to the folder is loaded.
//
//go:embed messages/*.yaml
var files embed.FS

// Languages lists the languages on offer. The first is the fallback.
var Languages = []language.Tag{language.English, language.Spanish}

// entry has a message in both languages, so that neither is edited alone. The
// forms ending in 1 are used for a count of one.
type entry struct {
	English    string `yaml:"en"`
	EnglishOne string `yaml:"en1"`
	Spanish    string `yaml:"es"`
	SpanishOne string `yaml:"es1"`
}

// The files are part of the binary, so a mistake in them is a bug, which this
// package's tests catch.
var bundle = sync.OnceValue(func() *goi18n.Bundle {
	entries, err := readEntries()
	if err != nil {
		panic(err)
	}
	bundle := goi18n.NewBundle(Languages[0])
	for id, e := range entries {
		bundle.MustAddMessages(language.English, &goi18n.Message{ID: id, One: e.EnglishOne, Other: e.English})
		bundle.MustAddMessages(language.Spanish, &goi18n.Message{ID: id, One: e.SpanishOne, Other: e.Spanish})
	}
	return bundle
})

func readEntries() (map[string]entry, error) {
	names, err := fs.Glob(files, "messages/*.yaml")
	if err != nil {
		return nil, err
	}
	all := map[string]entry{}
	for _, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		var entries map[string]entry
		if err := yaml.UnmarshalWithOptions(text, &entries, yaml.Strict()); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for id, e := range entries {
			if _, taken := all[id]; taken {
				return nil, fmt.Errorf("%s: %s is also in another file", name, id)
			}
			all[id] = e
		}
	}
	return all, nil
}
