package remote

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// MaxHold is the longest that a Retry-After is obeyed at one go.
const MaxHold = time.Hour

// parseRetryAfter measures a date against the answer's own Date, since the two
// clocks may differ. Nonsense and the past are zero.
func parseRetryAfter(text, date string, now time.Time) time.Duration {
	if text == "" {
		return 0
	}
	if seconds, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, MaxHold.Seconds()) * float64(time.Second))
	}
	until, err := http.ParseTime(strings.TrimSpace(text))
	if err != nil {
		return 0
	}
	if theirs, err := http.ParseTime(date); err == nil {
		now = theirs
	}
	return min(max(until.Sub(now), 0), MaxHold)
}

var linkShape = regexp.MustCompile(`<([^>]*)>[^<]*?;\s*rel=(?:"([^"]*)"|([^\s;,]+))`)

// links gives the addresses of a Link header by their rel.
func links(header string) map[string]any {
	byRel := map[string]any{}
	if header == "" {
		return byRel
	}
	for _, link := range linkShape.FindAllStringSubmatch(header, -1) {
		for rel := range strings.FieldsSeq(link[2] + link[3]) {
			byRel[strings.ToLower(rel)] = link[1]
		}
	}
	return byRel
}
