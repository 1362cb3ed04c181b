// Package upgrade has the last release leave unfinished work, and this code finish it.
// It builds the release from the repository's history.
package upgrade
