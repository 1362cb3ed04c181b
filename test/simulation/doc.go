// Package simulation runs the real rules of flow, and the parts of remote that build a request and
// judge an answer, against simulated systems, a store in memory and a simulated clock. One seed
// decides everything, and what the systems hold is the judge.
//
//	go test ./test/simulation -v -timeout 1h -events 1000000 -faults 10000 -seed 1
//	go test ./test/simulation -v -timeout 1h -tags guards -run Removing
package simulation
