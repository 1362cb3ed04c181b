package listing

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"relevo/internal/config/mapping"
	"relevo/models"
)

// This file tells the end of a listing from what only looks like one.

func (l Listing) cutShort(page int) error {
	return models.Because(models.ListingShort, "side", l.System.Name, "page", strconv.Itoa(page))
}

func owesRecords(at *models.Listing) bool { return at.Last.Total > at.Rows }

// countsMore reports whether the last page counted records or pages that have not come.
func countsMore(at *models.Listing) bool {
	return owesRecords(at) || at.Last.Total == 0 && at.Last.Pages > at.Pages
}

func promisesMore(at *models.Listing) bool {
	return countsMore(at) || at.Last.More || at.Last.Links && !at.Last.Final
}

// showsItIsLast reports whether the last page says so, or has room to spare.
func showsItIsLast(at *models.Listing) bool {
	return at.Last.Final || at.Last.Total > 0 || at.Last.Pages > 0 || at.Last.Rows < max(at.Widest, at.Last.Size)
}

// mayBeLast allows for a lively list's usual length, one page, which has no other to be shorter than.
func (l Listing) mayBeLast(at *models.Listing) bool {
	return showsItIsLast(at) || l.Lively && at.Pages == 1
}

// endWithoutNext judges a page that gives no way on.
func (l Listing) endWithoutNext(at *models.Listing, page models.Page) error {
	// An expression that chooses when to stop knows better than a link that is always there.
	chooses := l.List.Next != nil && strings.Contains(l.List.Next.Source, " ") || l.List.NextURL != nil && strings.Contains(l.List.NextURL.Source, " ")
	if owesRecords(at) || page.More || page.Links && !page.Final && !chooses && page.Rows > 0 {
		return l.cutShort(at.Pages)
	}
	return nil
}

// endAtEmptyPage takes an empty page for the end, unless records are still owed or follow it.
func (l Listing) endAtEmptyPage(ctx context.Context, at *models.Listing, page models.Page) error {
	if l.Lively && page.Total > 0 { // records may have left since the last page counted them
		at.Last.Total = min(at.Last.Total, page.Total)
	}
	switch {
	case countsMore(at), page.More, at.Rows == 0 && page.Total > 0:
		return l.cutShort(at.Pages + 1)
	case promisesMore(at): // many promise more after any page that is full
		return l.nothingFollows(ctx, at)
	}
	return nil
}

// endAtRepeat judges a page that is the one before over again. A system that ignores the page's number gives that too.
func (l Listing) endAtRepeat(ctx context.Context, at *models.Listing) error {
	if promisesMore(at) || !showsItIsLast(at) {
		return models.Because(models.ListingStuck, "side", l.System.Name, "page", strconv.Itoa(at.Pages+1))
	}
	return l.nothingFollows(ctx, at)
}

// endAtFailure judges an answer that is no page.
func (l Listing) endAtFailure(ctx context.Context, at *models.Listing, p page) error {
	may, plain := p.noSuchPage()
	switch {
	case may && l.Lively && (at.Pages == 0 || l.List.ByPage && !promisesMore(at)) && l.saysNothingIsListed(p.Reply):
		return nil
	case !l.List.ByPage || at.Pages == 0 || !may || !plain && !l.mayBeLast(at):
		return p.failure
	case promisesMore(at):
		return l.cutShort(at.Pages + 1)
	}
	return l.nothingFollows(ctx, at)
}

// saysNothingIsListed knows the usual ways to leave an empty list out: a 204, a bare [], or a null in its place.
func (l Listing) saysNothingIsListed(reply Reply) bool {
	if list, isList := reply.Data.([]any); isList || reply.Answer.Status != http.StatusOK {
		return reply.Answer.Status == http.StatusNoContent || reply.Answer.Status == http.StatusOK && len(list) == 0
	}
	members, _ := reply.Data.(map[string]any)
	for name, value := range members {
		if mapping.Empty(value) && l.List.Items.Reads(name) {
			return true
		}
	}
	return false
}

// nothingFollows asks for the page after the end, which may have been a hiccup.
func (l Listing) nothingFollows(ctx context.Context, at *models.Listing) error {
	items, err := l.Page(ctx, at.Pages+2)
	if len(items) > 0 && l.digestOfKeys(items) != at.Last.Keys {
		return l.cutShort(at.Pages + 1)
	}
	return err
}
