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

// searchKeys also looks among corrections, since a lost order has no events to be found by.
func (r *runner) searchKeys(ctx context.Context, typed, bare string) (keys []string, err error) {
	err = r.db.Raw(`SELECT key FROM corrections WHERE reconciliation = ? AND state = 'pending' AND lower(ltrim(labels->>'number', '#')) = lower(?) LIMIT ?`,
		r.of.Name, bare, mostAsked).Scan(&keys).Error
	if err != nil {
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
