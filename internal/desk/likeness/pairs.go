package likeness

import (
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
func (t *Traits) clues(ofCopy bool, visit func(uint64)) {
	clue := func(kind, first, second string) {
		if first != "" {
			sum := fnv.New64a()
			sum.Write([]byte(kind + first + "\x00" + second))
			visit(sum.Sum64())
		}
	}
	clue("k", t.key, "")
	clue("n", t.number, "")
	// An amount alone is shared by so many that it serves only where one of the two has no date.
	if len(t.days) == 0 || ofCopy {
		clue("a", t.Amount, "undated truth")
	}
	if len(t.days) == 0 || !ofCopy {
		clue("a", t.Amount, "undated copy")
	}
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

// Pairs gives each record at most one partner, the likeliest first. allowed says whether two may be paired at all.
func Pairs(truths, copies []Traits, allowed func(truth, copied int) bool) (pairs []Pair) {
	truthTaken, copyTaken := make([]bool, len(truths)), make([]bool, len(copies))
	for round := range maxRounds {
		free := newIndex(copies, copyTaken)
		var candidates []Pair
		for i := range truths {
			if !truthTaken[i] {
				candidates = append(candidates, likeliest(i, &truths[i], copies, free, allowed)...)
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
	}
	return pairs
}

func likeliest(place int, truth *Traits, copies []Traits, free index, allowed func(truth, copied int) bool) (found []Pair) {
	truth.clues(false, func(clue uint64) {
		sharing := free.sharing(clue)
		for n := range min(len(sharing), weighedPerClue) {
			copied := int(sharing[(place+n)%len(sharing)]) // each starts elsewhere, or all would want the same few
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
