package compare

import (
	"cmp"
	"context"
	"hash/fnv"
	"math/bits"
	"net/url"
	"regexp"
	"slices"
	"time"

	"relevo/internal/config/mapping"
	"relevo/models"
)

// givesAll is the shape of an `items` that neither sifts a page nor looks inside its rows.
var givesAll = regexp.MustCompile(`^[\w.?]*(\[\]\??)?( // \[\])?$`)

// Records reads a page of a listing.
func (s Side) Records(reply Reply, number int) (records []Record, page models.Page, why *models.Reason) {
	var items []any
	if why = reply.Reason; why == nil {
		items, why = s.Items(reply)
	}
	if why != nil {
		return nil, page, s.Failed(number, why, reply.Data)
	}
	page = reply.Page()
	if givesAll.MatchString(s.List.Items.Source) {
		page.Rows = 0
	}
	page.Rows = max(page.Rows, len(items))
	for _, item := range items {
		record, why := s.Read(item)
		if why != nil {
			return nil, page, s.Failed(number, why, item)
		}
		key := fnv.New64a()
		key.Write([]byte(record.Key))
		if record.Key == "" {
			key.Write(mapping.Encode(item))
		}
		records, page.Keys = append(records, record), page.Keys+key.Sum64()*bits.RotateLeft64(key.Sum64(), 29)
	}
	return records, page, nil
}

// Items takes `items` that gives a list as if it gave its members. A page
// that lacks the list has broken its contract, which is not the same as being empty.
func (s Side) Items(reply Reply) ([]any, *models.Reason) {
	items, why := s.List.Items.All(reply.Data, reply.Vars)
	if len(items) != 1 {
		return items, why
	}
	if list, isList := items[0].([]any); isList {
		return list, nil
	}
	if items[0] == nil {
		return nil, models.Because(models.ValueMissing, "expression", s.List.Items.Source)
	}
	return items, nil
}

// Resolve follows a next address only on the system's own origin, since its credentials go with it.
func (s Side) Resolve(present, next string) (address string, sameOrigin bool) {
	home, _ := url.Parse(s.System.URL) // the config has checked it
	base, _ := url.Parse(cmp.Or(present, s.System.URL+"/"))
	target, err := base.Parse(next)
	if err != nil {
		return "", false
	}
	return target.String(), target.Scheme == home.Scheme && target.Host == home.Host && target.User == nil
}

// Between gives a listing its interval.
func Between(from, to time.Time) mapping.Vars {
	return mapping.Vars{"$from": from.UTC().Format(time.RFC3339), "$to": to.UTC().Format(time.RFC3339)}
}

// Scan shows a side's records of an interval to visit, until that has seen enough. It says whether it got that far,
// or to the end, within some pages. It is for finding a record, and takes less care than a run over how a listing ends.
func (rd Reader) Scan(ctx context.Context, s Side, from, to time.Time, pages int, visit func(Record) (enough bool)) (ended bool, err error) {
	var (
		cursor  any
		address string
		last    models.Page
	)
	for number := 1; number <= pages; number++ {
		reply, err := rd.Ask(ctx, s, &s.List.Request, Between(from, to).With("$page", number).With("$cursor", cursor), address)
		if err != nil {
			return false, err
		}
		records, page, why := s.Records(reply, number)
		if why != nil {
			if may, _ := reply.NoSuchPage(); may && s.List.ByPage {
				return true, nil
			}
			return false, why
		}
		if s.List.ByPage && (page.Rows == 0 || len(records) > 0 && page.Keys == last.Keys) || slices.ContainsFunc(records, visit) {
			return true, nil
		}
		if cursor, why = cmp.Or(s.List.Next, s.List.NextURL).One(reply.Data, reply.Vars); why != nil {
			return false, s.Failed(number, why, reply.Data)
		}
		if last = page; mapping.Empty(cursor) && !s.List.ByPage {
			return true, nil
		}
		if s.List.NextURL != nil {
			var sameOrigin bool
			if address, sameOrigin = s.Resolve(address, mapping.TextOf(cursor)); !sameOrigin {
				return false, models.Because(models.ListingElsewhere, "side", s.Name())
			}
		}
	}
	return false, nil
}
