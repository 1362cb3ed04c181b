// Package views draws the dashboard's pages. It gets values that are already
// masked, and finds the reader in the context.
package views

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"relevo/internal/config"
	"relevo/internal/db/paging"
	"relevo/models"
	"relevo/views/i18n"
)

// Frame is what every page knows, whatever it shows.
type Frame struct {
	Locale  *i18n.Locale
	Config  *config.Config
	Actor   models.Actor // has no name before sign-in
	CSRF    string
	Path    string
	Query   url.Values
	Posted  url.Values // the form that this page answers, whose ticks it keeps
	Version string
	Counts  Counts
}

// Counts is the open work that the side bar shows.
type Counts struct {
	Late           paging.Count
	DeadLetters    paging.Count
	Corrections    paging.Count
	FailingSystems paging.Count
	Alerts         paging.Count
}

type frameKey struct{}

// WithFrame is the context in which to render a page.
func WithFrame(ctx context.Context, f *Frame) context.Context {
	return context.WithValue(ctx, frameKey{}, f)
}

func frame(ctx context.Context) *Frame {
	f, _ := ctx.Value(frameKey{}).(*Frame)
	return f
}

func locale(ctx context.Context) *i18n.Locale { return frame(ctx).Locale }

// t is a message in the reader's language.
func t(ctx context.Context, id string, pairs ...string) string { return locale(ctx).T(id, pairs...) }

// here is the present page's address with some parameters changed.
func here(ctx context.Context, pairs ...string) string {
	f := frame(ctx)
	return withQuery(f.Path, f.Query.Encode(), pairs)
}

// link is an address with parameters. Empty ones are left out.
func link(path string, pairs ...string) string { return withQuery(path, "", pairs) }

func withQuery(path, encoded string, pairs []string) string {
	query, _ := url.ParseQuery(encoded) // we encoded it
	for pair := range slices.Chunk(pairs, 2) {
		query.Set(pair[0], pair[1])
	}
	for name := range query {
		if query.Get(name) == "" {
			query.Del(name)
		}
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// filtered reports whether the address has any parameter with a value.
func filtered(ctx context.Context) bool { return here(ctx) != frame(ctx).Path }
