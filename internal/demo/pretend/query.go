package pretend

import (
	"fmt"
	"net/url"
	"strconv"
	"time"
)

// interval includes both ends. A zero end is open.
type interval struct{ from, to time.Time }

func readInterval(query url.Values, fromName, toName string) (in interval, err error) {
	if in.from, err = readTime(query, fromName); err != nil {
		return in, err
	}
	in.to, err = readTime(query, toName)
	return in, err
}

func (in interval) holds(t time.Time) bool {
	return !t.Before(in.from) && (in.to.IsZero() || !t.After(in.to))
}

func readTime(query url.Values, name string) (time.Time, error) {
	if !query.Has(name) {
		return time.Time{}, nil
	}
	t, err := time.Parse(time.RFC3339, query.Get(name))
	if err != nil {
		return t, fmt.Errorf("%s must be an RFC 3339 time", name)
	}
	return t, nil
}

func readNumber(query url.Values, name string, fallback, most int) (int, error) {
	if !query.Has(name) {
		return fallback, nil
	}
	n, err := strconv.Atoi(query.Get(name))
	if err != nil || n < 1 || n > most {
		return 0, fmt.Errorf("%s must be between 1 and %d", name, most)
	}
	return n, nil
}

// summary lets a caller skip a listing in which nothing has changed.
type summary struct {
	Count         int        `json:"count"`
	LastUpdatedAt *time.Time `json:"last_updated_at"`
}

func (s *summary) add(updatedAt time.Time) {
	s.Count++
	if s.LastUpdatedAt == nil || updatedAt.After(*s.LastUpdatedAt) {
		s.LastUpdatedAt = &updatedAt
	}
}
