package trace

import (
	"relevo/internal/access/mask"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// usedRows are the tables' rows that a request was built with, as they were then.
func (r Reader) usedRows(masker *mask.Masker, encoded string) []mapping.UsedRow {
	used := mapping.DecodeUsed(encoded)
	for i := range used {
		u := &used[i]
		if t := r.Config.Tables[u.Table]; t != nil && u.Column == "" {
			u.Column = t.Key()
		}
		if u.Value = *masker.Field(u.Column, &u.Value); u.Row != nil {
			u.Row, _ = masker.Value(u.Row).(mapping.Row)
		}
	}
	return used
}

// makings are what went into a request.
type makings struct {
	version int64
	rows    []mapping.UsedRow
}

func (r Reader) loadMakings(w *work, events []models.Event) error {
	var steps []struct {
		ID      int64
		EventID models.EventID
		Rows    string
		Version int64
	}
	err := r.DB.Raw(`SELECT steps.id, event_id, request ->> 'rows' AS rows, (request -> 'version')::bigint AS version
		FROM steps JOIN deliveries ON deliveries.id = delivery_id WHERE steps.id = ANY(?)`, models.Column(w.steps, func(s models.Step) int64 { return s.ID })).Scan(&steps).Error
	maskers := map[models.EventID]*mask.Masker{}
	w.makings, r.revealing = map[int64]makings{}, nil
	for _, step := range steps {
		if w.makings[step.ID] = (makings{version: step.Version}); step.Rows == "" {
			continue
		}
		if maskers[step.EventID] == nil && err == nil {
			maskers[step.EventID], _, err = r.masker(first(events, func(e models.Event) bool { return e.ID == step.EventID }))
		}
		if err != nil {
			break
		}
		w.makings[step.ID] = makings{step.Version, r.usedRows(maskers[step.EventID], step.Rows)}
	}
	return err
}
