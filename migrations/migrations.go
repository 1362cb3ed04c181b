// Package migrations holds the schema as numbered SQL files. Number 7 is River's tables, which package postgres adds.
package migrations

import "embed"

// FS is the set of files that postgres.Migrate applies.
//
//go:embed *.sql
var FS embed.FS
