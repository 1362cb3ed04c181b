package likeness

import "math/bits"

// index finds the records that share a clue, with a few that only share its slot. It is two flat lists, to stay small.
type index struct {
	shift   int
	starts  []int32 // of each slot in records
	records []int32
}

func newIndex(all []Traits, leftOut []bool) index {
	type entry struct{ slot, record int32 }
	const slotsPerRecord = 32
	size := bits.Len(uint(len(all) * slotsPerRecord))
	x := index{shift: 64 - size, starts: make([]int32, 1<<size+1)}
	entries := make([]entry, 0, len(all)*slotsPerRecord/2)
	for i := range all {
		if !leftOut[i] {
			all[i].clues(true, func(clue uint64) { entries = append(entries, entry{x.slot(clue), int32(i)}) })
		}
	}
	for _, e := range entries {
		x.starts[e.slot]++
	}
	for slot := 1; slot < len(x.starts); slot++ {
		x.starts[slot] += x.starts[slot-1]
	}
	x.records = make([]int32, len(entries))
	for _, e := range entries { // which moves each slot's mark from its end to its start
		x.starts[e.slot]--
		x.records[x.starts[e.slot]] = e.record
	}
	return x
}

func (x index) slot(clue uint64) int32 { return int32(clue * 0x9E3779B97F4A7C15 >> x.shift) }

func (x index) sharing(clue uint64) []int32 {
	slot := x.slot(clue)
	return x.records[x.starts[slot]:x.starts[slot+1]]
}
