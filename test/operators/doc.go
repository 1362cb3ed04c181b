// Package operators puts Relevo through what its operators meet, and judges it by what the other system holds.
// Package upgrade has the kill during a migration.
//
//	go test ./test/operators                                     # a full disk, kills, an open transaction
//	go test ./test/operators -v -run HeldOpen -timeout 15m -hold 10m
//	go test -tags interop ./test/operators -run PgBouncer        # needs Debian's pgbouncer
//	go test -tags conda ./test/operators -v -run Newest          # needs micromamba
package operators
