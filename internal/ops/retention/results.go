package retention

import (
	"errors"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// unscreened is the condition under which a row of onces has a result that may hold
// personal values. screened is a digest, so a result that is written again is looked at again.
const unscreened = `result IS NOT NULL AND screened IS DISTINCT FROM sha256(result)`

// screening is a business key's result, before and after its personal values are taken out.
type screening struct {
	once  models.Once
	clean []byte
}

// screen applies one of a masker's ways of cleaning to a result.
func screen(once models.Once, clean func(data any, reference string) any) screening {
	result, _ := mapping.DecodeJSON(once.Result) // Relevo encoded it
	cleaned := clean(result, once.Reference)
	if string(mapping.Fingerprint(cleaned)) == string(mapping.Fingerprint(result)) {
		return screening{once, once.Result}
	}
	return screening{once, mapping.Encode(cleaned)}
}

// scrubResults takes the personal values out of the oldest results. They outlive their
// events, so it comes before the bodies go: those tell what is personal in running text.
func scrubResults(db *gorm.DB, cfg *config.Config, before time.Time) (more bool, err error) {
	rows, err := db.Raw(`
		SELECT next.*, content_type, body FROM (
			SELECT source, system, hash, event_id, reference, result FROM onces WHERE `+unscreened+` ORDER BY event_id LIMIT ?) AS next
		LEFT JOIN events ON events.id = next.event_id LEFT JOIN event_bodies ON event_bodies.event_id = next.event_id
		WHERE received_at IS NULL OR received_at < ?`, batchSize, before).Rows()
	if err != nil {
		return false, err
	}
	defer rows.Close()
	var screenings []screening
	size := 0
	for size < maxBatchBytes && rows.Next() {
		var once models.Once
		var contentType *string
		var body []byte
		if err := rows.Scan(&once.Source, &once.System, &once.Hash, &once.EventID, &once.Reference, &once.Result, &contentType, &body); err != nil {
			return false, err
		}
		masker := new(mask.Masker)
		if contentType != nil {
			masker.Learn(cfg.Source(once.Source), models.EventBody{ContentType: *contentType, Body: body})
		}
		screenings, size = append(screenings, screen(once, masker.Scrub)), size+len(once.Result)
	}
	if err := errors.Join(rows.Close(), rows.Err()); err != nil {
		return false, err
	}
	// A worker may have a row locked, and waiting for it could deadlock. The next round has it.
	return len(screenings) == batchSize || size >= maxBatchBytes, saveScreenings(db, screenings, "SKIP LOCKED")
}

const maxBatchBytes = 8 << 20

// saveScreenings leaves alone a result that has been written again since it was read.
func saveScreenings(db *gorm.DB, screenings []screening, ifLocked string) error {
	if len(screenings) == 0 {
		return nil
	}
	return db.Exec(`
		UPDATE onces SET result = clean, screened = sha256(clean), scrubbed = scrubbed OR clean <> result
		FROM (
			SELECT source, system, hash, clean
			FROM unnest(?::text[], ?::text[], ?::bytea[], ?::bytea[], ?::bytea[]) AS screening(source, system, hash, digest, clean)
			JOIN onces USING (source, system, hash) WHERE sha256(result) = screening.digest FOR UPDATE OF onces `+ifLocked+`) AS free
		WHERE (onces.source, onces.system, onces.hash) = (free.source, free.system, free.hash)`,
		models.Column(screenings, func(s screening) string { return s.once.Source }),
		models.Column(screenings, func(s screening) string { return s.once.System }),
		models.Column(screenings, func(s screening) []byte { return s.once.Hash }),
		models.Column(screenings, func(s screening) []byte { return models.Hash(string(s.once.Result)) }),
		models.Column(screenings, func(s screening) []byte { return s.clean })).Error
}
