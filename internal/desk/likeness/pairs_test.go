package likeness

import (
	"fmt"
	"testing"
	"time"
)

// typed makes orders at few prices, and their copies with no key, a slip or another case.
func typed(n int) (truths, copies []Traits) {
	for i := range n {
		key := fmt.Sprint("WEB-", 1_000_000+i)
		for side, spelt := range []string{key, []string{"", key[:6] + key[7:], "web " + key[4:]}[i%3]} {
			t := New(spelt)
			t.Amount = fmt.Sprint(i % 97)
			t.AddCustomer(fmt.Sprint("client n", i%(n/7)))
			t.AddDay(time.Unix(int64(i)*600, 0).UTC())
			if side == 0 {
				truths = append(truths, t)
			} else {
				copies = append(copies, t)
			}
		}
	}
	return truths, copies
}

func anyTwo(int, int) bool { return true }

func TestRecordsThatAreAllAlikeEachGetAPartnerAndAWarning(t *testing.T) {
	t.Parallel()
	alike := make([]Traits, 500)
	for i := range alike {
		alike[i].Amount = "9.99"
	}
	pairs, seen := Pairs(alike, alike[:300], anyTwo), map[int]bool{}
	for _, p := range pairs {
		if seen[p.Copy] || !p.Rivals {
			t.Fatalf("%+v is a repeat, or passes for sure", p)
		}
		seen[p.Copy] = true
	}
	if len(pairs) != 300 {
		t.Errorf("%d pairs, want 300", len(pairs))
	}
}

func TestTheWorkGrowsWithTheListsAndNotWithTheirProduct(t *testing.T) {
	t.Parallel()
	weighed := func(n int) (count int) {
		truths, copies := typed(n)
		for _, p := range Pairs(truths, copies, func(int, int) bool { count++; return true }) {
			if n--; p.Truth != p.Copy && !p.Rivals {
				t.Fatalf("%+v is wrong, and passes for sure", p)
			}
		}
		if n != 0 {
			t.Errorf("%d have no partner", n)
		}
		return count
	}
	if few, many := weighed(1000), weighed(10_000); many > 15*few {
		t.Errorf("%d candidates for 1,000 records, and %d for 10,000", few, many)
	}
}

func BenchmarkPairs(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		truths, copies := typed(n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				Pairs(truths, copies, anyTwo)
			}
		})
	}
}
