package receive

import (
	"errors"
	"reflect"

	"relevo/internal/config/mapping"
	"relevo/models"
)

const (
	// MaxBatch is the most events that one request may hold.
	MaxBatch = 1000
	// arrivalSize is about what an event takes besides its body, until it is stored.
	arrivalSize   = 4 << 10
	smallestEvent = 256 // of those that are usual in a batch
	// A batch's events may come to so many times its source's limit, since `each` may copy one part into all.
	mostBatchTimes = 4
	// batchSlack is what any batch may take unasked, so that the usual one is never turned away.
	batchSlack = 1 << 20
)

var errBatchTooLong = errors.New("too many events")

// batchOf gives the values of a body's events. isBatch is false for a body that is one event, as it came.
func batchOf(each *mapping.Expr, body content, vars mapping.Vars) (values []any, isBatch bool, why *models.Reason) {
	if each == nil {
		return nil, false, nil
	}
	values, why = each.All(body.data, vars)
	if why != nil || len(values) == 1 && reflect.DeepEqual(values[0], body.data) {
		return nil, false, why
	}
	return values, true, nil
}

// itemsOf splits a body that no claim covers. It stops at one more than MaxBatch.
func itemsOf(each *mapping.Expr, body content, vars mapping.Vars) ([]content, *models.Reason) {
	values, isBatch, why := batchOf(each, body, vars)
	if !isBatch {
		return []content{body}, why
	}
	items := make([]content, min(len(values), MaxBatch+1))
	for i := range items {
		items[i] = asContent(values[i])
	}
	return items, nil
}

// besidesData is what a body takes apart from its decoded form. A batch's events are claimed
// for beforehand, since to be refused memory once it is decoded wastes all that work.
func (o *opener) besidesData() int {
	size := len(o.content.bytes)
	if o.batches && size > smallText {
		return bodyCopies*size + min(size/smallestEvent, MaxBatch)*arrivalSize
	}
	return bodyCopies * size
}

// encodeBatch gives each of a batch's events a body of its own, and adds to the claim what the whole body's share does not cover.
func (o *opener) encodeBatch(values []any) ([]content, error) {
	if len(values) > MaxBatch {
		return nil, errBatchTooLong
	}
	items := make([]content, len(values))
	total, uncovered := 0, -o.besidesData()
	for i, value := range values {
		items[i] = asContent(value)
		total += len(items[i].bytes)
		if total > max(mostBatchTimes*o.limit, batchSlack) {
			return nil, errTooDense
		}
		uncovered += bodyCopies*len(items[i].bytes) + arrivalSize
		if uncovered < batchSlack {
			continue
		}
		if err := o.claim.More(uncovered); err != nil {
			return nil, err
		}
		uncovered = 0
	}
	return items, nil
}
