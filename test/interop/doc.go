// Package interop tests the recipes in examples against programs that others wrote.
// Their start scripts need Debian, and install what is missing:
//
//	go test -tags interop ./test/interop
package interop
