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
		u.Value = *masker.Field(u.Column, &u.Value)
		for column, cell := range u.Row {
			u.Row[column] = *masker.Field(column, new(mapping.TextOf(cell)))
		}
	}
	return used
}

func (r Reader) loadUsedRows(w *work, events []models.Event) error {
	if len(r.Config.Tables) == 0 {
		return nil
	}
	var steps []struct {
		ID      int64
		EventID models.EventID
		Rows    string
	}
	err := r.DB.Raw(`SELECT steps.id, event_id, request ->> 'rows' AS rows FROM steps JOIN deliveries ON deliveries.id = delivery_id
		WHERE steps.id = ANY(?) AND request ->> 'rows' IS NOT NULL`, models.Column(w.steps, func(s models.Step) int64 { return s.ID })).Scan(&steps).Error
	maskers := map[models.EventID]*mask.Masker{}
	w.rows, r.revealing = map[int64][]mapping.UsedRow{}, nil
	for _, step := range steps {
		if maskers[step.EventID] == nil && err == nil {
			maskers[step.EventID], _, err = r.masker(first(events, func(e models.Event) bool { return e.ID == step.EventID }))
		}
		if err != nil {
			break
		}
		w.rows[step.ID] = r.usedRows(maskers[step.EventID], step.Rows)
	}
	return err
}
