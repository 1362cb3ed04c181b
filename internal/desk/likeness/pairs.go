package likeness

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strconv"
)

const (
	// A record is weighed against this many of those that share a clue, so the work grows with the lists and not with their product.
	weighedPerClue = 12
	keptPerRecord  = 4
	// Where more than that are alike, those left over meet in further rounds.
	maxRounds      = 12
	longestSlipped = 24
)

// Pair is two records that are probably the same, by their places in the lists.
type Pair struct {
	Truth, Copy int
	Rivals      bool // one of them fits another as well
	score       int
}

// clues are digests, of which two records that are probably the same share one.
func (t *Traits) clues(visit func(uint64)) {
	clue := func(kind, first, second string) {
		if first != "" {
			sum := fnv.New64a()
			sum.Write([]byte(kind + first + "\x00" + second))
			visit(sum.Sum64())
		}
	}
	clue("k", t.key, "")
	clue("n", t.number, "")
	clue("a", t.Amount, "")
	for _, customer := range t.customers {
		clue("c", customer, "")
		clue("c", customer, t.Amount)
	}
	for _, day := range t.days {
		clue("d", t.Amount, strconv.Itoa(int(day)))
	}
	// Keys that are one slip apart are the same once a character has gone from either or both.
	clue("s", t.spelt, t.Amount)
	for i := max(len(t.spelt)-longestSlipped, 0); i < len(t.spelt); i++ {
		clue("s", t.spelt[:i]+t.spelt[i+1:], t.Amount)
	}
}

type entry struct {
	clue uint64
	copy int
}

// Pairs gives each record at most one partner, the likeliest first. allowed says whether two may be paired at all.
func Pairs(truths, copies []Traits, allowed func(truth, copied int) bool) (pairs []Pair) {
	truthTaken, copyTaken := make([]bool, len(truths)), make([]bool, len(copies))
	var index []entry
	for i := range copies {
		copies[i].clues(func(clue uint64) { index = append(index, entry{clue, i}) })
	}
	slices.SortFunc(index, func(a, b entry) int { return cmp.Or(cmp.Compare(a.clue, b.clue), a.copy-b.copy) })

	for round := range maxRounds {
		var candidates []Pair
		for i := range truths {
			if !truthTaken[i] {
				candidates = append(candidates, likeliest(i, &truths[i], copies, index, allowed)...)
			}
		}
		slices.SortStableFunc(candidates, func(a, b Pair) int { return b.score - a.score })
		ofTruth, ofCopy := map[int]int{}, map[int]int{} // places in pairs
		for _, c := range candidates {
			if !truthTaken[c.Truth] && !copyTaken[c.Copy] {
				truthTaken[c.Truth], copyTaken[c.Copy], ofTruth[c.Truth], ofCopy[c.Copy] = true, true, len(pairs), len(pairs)
				c.Rivals = round > 0
				pairs = append(pairs, c)
				continue
			}
			if at, found := ofTruth[c.Truth]; found && pairs[at].score == c.score {
				pairs[at].Rivals = true
			}
			if at, found := ofCopy[c.Copy]; found && pairs[at].score == c.score {
				pairs[at].Rivals = true
			}
		}
		if len(ofTruth) == 0 {
			break
		}
		index = slices.DeleteFunc(index, func(e entry) bool { return copyTaken[e.copy] })
	}
	return pairs
}

func likeliest(place int, truth *Traits, copies []Traits, index []entry, allowed func(truth, copied int) bool) (found []Pair) {
	first := func(clue uint64) int {
		at, _ := slices.BinarySearchFunc(index, clue, func(e entry, clue uint64) int { return cmp.Compare(e.clue, clue) })
		return at
	}
	truth.clues(func(clue uint64) {
		start := first(clue)
		if start == len(index) || index[start].clue != clue {
			return
		}
		sharing := index[start:max(first(clue+1), start)]
		for n := range min(len(sharing), weighedPerClue) {
			copied := sharing[(place+n)%len(sharing)].copy // each starts elsewhere, or all would want the same few
			if slices.ContainsFunc(found, func(p Pair) bool { return p.Copy == copied }) {
				continue
			}
			if score, _ := weigh(truth, &copies[copied]); score > 0 && allowed(place, copied) {
				found = append(found, Pair{Truth: place, Copy: copied, score: score})
			}
		}
	})
	slices.SortStableFunc(found, func(a, b Pair) int { return b.score - a.score })
	return found[:min(len(found), keptPerRecord)]
}
