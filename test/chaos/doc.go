// Package chaos holds one test: three nodes and a PostgreSQL, all real processes,
// work through a stream of orders while faults strike at random. A checker then
// reads the senders' and the systems' own logs.
//
//	go test ./test/chaos -v -timeout 1h -events 2000 -faults 15 -seeds 1,2,3,4
package chaos
