package listing

import (
	"cmp"
	"context"
	"hash/fnv"
	"math/bits"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

const (
	maxPages = 200_000
	// A listing may give a few pages that are empty, or that it has given before.
	// Past this many with no new landmark between, it is going round.
	maxFruitless = 50
)

// Listing is one list of one system.
type Listing struct {
	Asker
	List     *config.List
	Key      *mapping.Expr // of a record
	Interval mapping.Vars  // see Between
	// Lively is set for a list that is often empty, and that grows while it is read.
	Lively bool
}

// A page is an answer, and the records in it.
type page struct {
	Reply
	items   []any
	held    models.Page
	failure *models.Reason // set if the answer is no page
}

// Next reads the page after those that have been read, and notes it in at. It
// gives that page's records even with an error, if only the way on is at fault.
func (l Listing) Next(ctx context.Context, at *models.Listing) (items []any, more bool, err error) {
	cursor, _ := mapping.DecodeJSON(at.Cursor) // none is null
	number, address := at.Pages+1, ""
	if l.List.NextURL != nil {
		address = mapping.TextOf(cursor)
	}
	p, err := l.read(ctx, number, cursor, address)
	switch {
	case err != nil:
		return nil, false, err
	case p.failure != nil:
		return nil, false, l.endAtFailure(ctx, at, p)
	case l.List.ByPage && p.held.Rows == 0:
		return nil, false, l.endAtEmptyPage(ctx, at, p.held)
	case l.List.ByPage && len(p.items) > 0 && p.held.Keys == at.Last.Keys:
		return nil, false, l.endAtRepeat(ctx, at)
	}
	if l.Lively && at.Last.Total > 0 && p.held.Total > 0 { // what was added behind the reader is not owed
		p.held.Total = min(p.held.Total, at.Last.Total)
	}
	at.Pages, at.Rows, at.Widest = number, at.Rows+p.held.Rows, max(at.Widest, p.held.Rows)
	if p.held.Rows > 0 || number == 1 {
		at.Last = p.held
	}
	more, err = l.goOn(at, p, address)
	return p.items, more, err
}

// Page reads a page by its number. One that is past the end has no records.
func (l Listing) Page(ctx context.Context, number int) ([]any, error) {
	p, err := l.read(ctx, number, nil, "")
	if err != nil || p.failure == nil {
		return p.items, err
	}
	if may, _ := p.noSuchPage(); !may {
		return nil, p.failure
	}
	return nil, nil
}

// givesAll is the shape of an `items` that neither sifts a page nor looks inside its rows.
var givesAll = regexp.MustCompile(`^[\w.?]*(\[\]\??)?( // \[\])?$`)

func (l Listing) read(ctx context.Context, number int, cursor any, address string) (p page, err error) {
	if p.Reply, err = l.Ask(ctx, &l.List.Request, l.Interval.With("$page", number).With("$cursor", cursor), address); err != nil {
		return p, err
	}
	why := p.Reason
	if why == nil {
		p.items, why = l.itemsOf(p.Reply)
	}
	if why != nil {
		p.failure = Failed(l.System.Name, number, why, p.Data)
		return p, nil
	}
	p.held = remote.PageOf(p.Answer, p.Verdict)
	if givesAll.MatchString(l.List.Items.Source) {
		p.held.Rows = 0
	}
	p.held.Rows, p.held.Keys = max(p.held.Rows, len(p.items)), l.digestOfKeys(p.items)
	return p, nil
}

// itemsOf takes `items` that gives a list as if it gave its members. A page
// that lacks the list has broken its contract, which is not the same as being empty.
func (l Listing) itemsOf(reply Reply) ([]any, *models.Reason) {
	items, why := l.List.Items.All(reply.Data, reply.Vars)
	if len(items) != 1 {
		return items, why
	}
	if list, isList := items[0].([]any); isList {
		return list, nil
	}
	if items[0] == nil {
		return nil, models.Because(models.ValueMissing, "expression", l.List.Items.Source)
	}
	return items, nil
}

// digestOfKeys is the same for the same records in any order.
func (l Listing) digestOfKeys(items []any) (digest uint64) {
	for _, item := range items {
		key, _ := l.Key.Text(item, nil) // the caller sees to one that has none
		if key = strings.TrimSpace(key); key == "" {
			key = string(mapping.Encode(item))
		}
		sum := fnv.New64a()
		sum.Write([]byte(key))
		digest += sum.Sum64() * bits.RotateLeft64(sum.Sum64(), 29)
	}
	return digest
}

// goOn finds the way from a page to the next, if there is one.
func (l Listing) goOn(at *models.Listing, p page, address string) (more bool, err error) {
	next, why := cmp.Or(l.List.Next, l.List.NextURL).One(p.Data, p.Vars)
	switch {
	case why != nil:
		return false, Failed(l.System.Name, at.Pages, why, p.Data)
	case mapping.Empty(next) && !l.List.ByPage:
		return false, l.endWithoutNext(at, p.held)
	case repeatsPages(at, p.held.Keys, len(p.items)):
		return false, models.Because(models.ListingEndless, "side", l.System.Name, "page", strconv.Itoa(at.Pages))
	case l.List.NextURL != nil:
		if next, more = l.resolve(address, mapping.TextOf(next)); !more {
			return false, models.Because(models.ListingElsewhere, "side", l.System.Name)
		}
	}
	at.Cursor = mapping.Encode(next)
	return true, nil
}

// resolve follows a next address only on the system's own origin, since its credentials go with it.
func (l Listing) resolve(present, next string) (address string, sameOrigin bool) {
	home, _ := url.Parse(l.System.URL) // the config has checked it
	base, _ := url.Parse(cmp.Or(present, l.System.URL+"/"))
	target, err := base.Parse(next)
	if err != nil {
		return "", false
	}
	return target.String(), target.Scheme == home.Scheme && target.Host == home.Host && target.User == nil
}

// repeatsPages notices a listing that never ends, with one page remembered: that of
// the last power of two, which any cycle comes back to sooner or later.
func repeatsPages(at *models.Listing, keys uint64, items int) bool {
	switch {
	case items == 0:
		at.Fruitless++
	case keys == at.Landmark:
		at.Fruitless += maxFruitless / 3
	case bits.OnesCount(uint(at.Pages)) == 1:
		at.Landmark, at.Fruitless = keys, 0
	case at.Fruitless > 0 && at.Fruitless < maxFruitless/3:
		at.Fruitless--
	}
	return at.Fruitless >= maxFruitless || at.Pages >= maxPages
}
