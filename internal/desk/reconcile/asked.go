package reconcile

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"relevo/internal/desk/entity"
	"relevo/models"
)

// mostAsked bounds the check of a text that many records answer to, such as a customer's name.
const mostAsked = 20

// trimmings are what people put before a number, as in "#1359" and "pedido nº 1359".
var trimmings = regexp.MustCompile(`^(?:\pL+\.?[\s#º°:]+){0,3}[#\s]*(\S*\d\S*)$`)

// askedKeys are the records that a person means: the one whose key they typed, or else those that search finds.
func (r *runner) askedKeys(ctx context.Context) ([]string, error) {
	typed := r.run.Key
	if typed == "" {
		return []string{}, nil
	}
	bare := trimmings.ReplaceAllString(typed, "$1")
	found, err := r.searchKeys(ctx, typed, bare)
	if err != nil || slices.Contains(found, typed) || len(found) == 0 && bare == typed {
		return []string{typed}, err
	}
	p, err := r.reader.GetPair(ctx, r.of, typed, nil, nil)
	if why, failed := errors.AsType[*models.Reason](err); failed && (bare != typed || why.Cause.Has(models.SystemRefused)) {
		err = nil // it is no key of that system's
	}
	switch {
	case err != nil || len(p.Truths)+len(p.Copies) > 0:
		return []string{typed}, err
	case len(found) > 0:
		return found, nil
	}
	return []string{bare}, nil
}

// searchKeys also looks among corrections and links, since an order that is lost, or older than Relevo, has no events to be found by.
func (r *runner) searchKeys(ctx context.Context, typed, bare string) (keys []string, err error) {
	err = r.db.Raw(`SELECT key FROM corrections WHERE reconciliation = ? AND state = 'pending' AND lower(ltrim(labels->>'number', '#')) = lower(?) LIMIT ?`,
		r.of.Name, bare, mostAsked).Scan(&keys).Error
	if err != nil {
		return nil, err
	}
	linked, err := r.linkedKeys(typed, bare)
	if keys = append(keys, linked...); err != nil {
		return nil, err
	}
	hits, err := entity.Reader{DB: r.db, Key: r.Key, Config: r.Config()}.Search(typed)
	if err != nil || hits.Partial {
		return keys, err
	}
	for _, hit := range hits.Keys[:min(len(hits.Keys), mostAsked)] {
		checks, err := r.ChecksOf(ctx, hit)
		if err != nil {
			return nil, err
		}
		for _, check := range checks {
			if check.Reconciliation == r.of.Name {
				keys = append(keys, check.Key)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}

// linkedKeys go by a record's id in the copy, the key or number that it was matched with, or the end of its own key in any case.
func (r *runner) linkedKeys(typed, bare string) (keys []string, err error) {
	if r.of.Copy.Reference == nil {
		return nil, nil
	}
	err = r.db.Raw(`
		SELECT coalesce(matches.key, substr(links.entity, strpos(links.entity, ':') + 1)) FROM links
		LEFT JOIN matches ON reconciliation = @name AND (matches.entity_key, matches.reference) = (links.entity_key, links.reference)
		WHERE system = @system AND undone_at IS NULL AND (lower(links.reference) = lower(@bare) OR copy_key = @typed
			OR lower(right(links.entity, length(@bare) + 1)) IN (lower(':' || @bare), lower('-' || @bare))) LIMIT @most`,
		map[string]any{"name": r.of.Name, "system": r.of.Copy.System.Name, "typed": typed, "bare": bare, "most": mostAsked}).Scan(&keys).Error
	return keys, err
}
