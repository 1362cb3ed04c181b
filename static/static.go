// Package static holds the dashboard's stylesheet, script and icons.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"sync"
)

//go:embed css js *.svg
var sources embed.FS

// File is something that a browser may fetch.
type File struct {
	Type    string
	Body    []byte
	Version string // changes with Body, so a browser may keep a version for ever
}

var files = sync.OnceValue(func() map[string]File {
	return map[string]File{
		"relevo.css": join("css/*.css", "text/css; charset=utf-8"),
		"relevo.js":  join("js/*.js", "text/javascript; charset=utf-8"),
		"icons.svg":  join("icons.svg", "image/svg+xml"),
		"logo.svg":   join("logo.svg", "image/svg+xml"),
	}
})

// Find looks a file up by name.
func Find(name string) (File, bool) {
	file, found := files()[name]
	return file, found
}

// URL is the address of a file's present version.
func URL(name string) string { return "/static/" + name + "?v=" + files()[name].Version }

// join serves many small sources, in the order of their names, as one file.
func join(pattern, contentType string) File {
	var body []byte
	names, _ := fs.Glob(sources, pattern) // fails only on a malformed pattern
	for _, name := range names {
		text, _ := sources.ReadFile(name) // embedded, and just listed
		body = append(body, text...)
	}
	sum := sha256.Sum256(body)
	return File{Type: contentType, Body: body, Version: hex.EncodeToString(sum[:6])}
}
