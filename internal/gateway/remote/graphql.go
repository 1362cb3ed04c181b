package remote

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"relevo/internal/config/mapping"
)

var throttleCode = whole(`throttled|ratelimit(ed|exceeded)?|toomanyrequests|complexity(exception|budgetexhausted)`)

// isThrottle reports whether a GraphQL answer has nothing but errors that ask for a later try.
func isThrottle(answer any) bool {
	errors, _ := mapping.At(answer, "errors").([]any)
	data, _ := mapping.At(answer, "data").(map[string]any)
	if len(errors) == 0 || slices.ContainsFunc(slices.Collect(maps.Values(data)), func(result any) bool { return result != nil }) {
		return false
	}
	for _, one := range errors {
		codes := []any{mapping.At(one, "extensions", "code"), mapping.At(one, "type"), mapping.At(one, "message")}
		if !slices.ContainsFunc(codes, func(code any) bool { return throttleCode.MatchString(plainName(mapping.TextOf(code))) }) {
			return false
		}
	}
	return true
}

// throttleWait is how long Shopify's bucket takes to hold the cost of the query. It is zero for any other answer.
func throttleWait(answer any) time.Duration {
	cost := func(keys ...string) float64 {
		number, _ := strconv.ParseFloat(mapping.TextOf(mapping.At(mapping.At(answer, "extensions", "cost"), keys...)), 64)
		return number
	}
	lacking, rate := cost("requestedQueryCost")-cost("throttleStatus", "currentlyAvailable"), cost("throttleStatus", "restoreRate")
	if !(lacking > 0 && rate > 0) {
		return 0
	}
	return time.Duration(min(lacking/rate, MaxHold.Seconds()) * float64(time.Second))
}
