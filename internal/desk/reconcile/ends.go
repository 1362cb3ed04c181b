package reconcile

import (
	"context"
	"strconv"
	"strings"

	"relevo/internal/desk/compare"
	"relevo/models"
)

// This file tells the end of a listing from what only looks like one.

func cutShort(s compare.Side, page int) error {
	return models.Because(models.ListingShort, "side", s.Name(), "page", strconv.Itoa(page))
}

func owesRecords(p *models.RunSide) bool { return int64(p.Last.Total) > max(int64(p.Rows), p.Records) }

// countsMore reports whether the last page counted records or pages that have not come.
func countsMore(p *models.RunSide) bool {
	return owesRecords(p) || p.Last.Total == 0 && p.Last.Pages > p.Pages
}

func promisesMore(p *models.RunSide) bool {
	return countsMore(p) || p.Last.More || p.Last.Links && !p.Last.Final
}

// showsItIsLast reports whether the last page says so, or has room to spare.
func showsItIsLast(p *models.RunSide) bool {
	return p.Last.Final || p.Last.Total > 0 || p.Last.Pages > 0 || p.Last.Rows < max(p.Widest, p.Last.Size)
}

// endWithoutNext judges a page that gives no way on.
func endWithoutNext(s compare.Side, p *models.RunSide, page models.Page) error {
	// An expression that chooses when to stop knows better than a link that is always there.
	chooses := s.List.Next != nil && strings.Contains(s.List.Next.Source, " ") || s.List.NextURL != nil && strings.Contains(s.List.NextURL.Source, " ")
	if owesRecords(p) || page.More || page.Links && !page.Final && !chooses && page.Rows > 0 {
		return cutShort(s, p.Pages)
	}
	return nil
}

// endAtEmptyPage takes an empty page for the end, unless records are still owed or follow it.
func (r *runner) endAtEmptyPage(ctx context.Context, s compare.Side, p *models.RunSide, page models.Page) error {
	switch {
	case countsMore(p), page.More, p.Rows == 0 && page.Total > 0:
		return cutShort(s, p.Pages+1)
	case promisesMore(p): // many promise more after any page that is full
		return r.nothingFollows(ctx, s, p)
	}
	return nil
}

// endAtRepeat judges a page that is the one before over again. A system that ignores the page's number gives that too.
func (r *runner) endAtRepeat(ctx context.Context, s compare.Side, p *models.RunSide) error {
	if promisesMore(p) || !showsItIsLast(p) {
		return models.Because(models.ListingStuck, "side", s.Name(), "page", strconv.Itoa(p.Pages+1))
	}
	return r.nothingFollows(ctx, s, p)
}

// endAtFailure judges an answer that is no page. failure is what it is unless it is the end.
func (r *runner) endAtFailure(ctx context.Context, s compare.Side, p *models.RunSide, reply compare.Reply, failure *models.Reason) error {
	may, plain := reply.NoSuchPage()
	switch {
	case !s.List.ByPage || p.Pages == 0 || !may || !plain && !showsItIsLast(p):
		return failure
	case promisesMore(p):
		return cutShort(s, p.Pages+1)
	}
	return r.nothingFollows(ctx, s, p)
}

// nothingFollows asks for the page after the end, which may have been a hiccup.
func (r *runner) nothingFollows(ctx context.Context, s compare.Side, p *models.RunSide) error {
	reply, err := r.reader.Ask(ctx, s, &s.List.Request, r.window().With("$page", p.Pages+2), "")
	if err != nil {
		return err
	}
	records, page, why := s.Records(reply, p.Pages+2)
	if may, _ := reply.NoSuchPage(); why != nil && !may {
		return why
	}
	if len(records) > 0 && page.Keys != p.Last.Keys {
		return cutShort(s, p.Pages+1)
	}
	return nil
}
