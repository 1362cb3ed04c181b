package correction

import (
	"slices"
	"strings"

	"gorm.io/gorm"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/desk/compare"
	"relevo/models"
)

// masker knows the private values of all the data that a correction holds.
func (s *Service) masker(db *gorm.DB, c *models.Correction) *mask.Masker {
	var source *config.Source
	asEvents := [][]byte{c.Record}
	if flow := s.Config().Flows[c.Flow]; flow != nil {
		source = flow.Source
	} else if c.LetterID != nil {
		var name string
		db.Model(&models.DeadLetter{}).Select("source").Where("id = ?", *c.LetterID).Scan(&name) // without it, the usual fields are still masked
		source = s.Config().Source(name)
	} else if of := s.Config().Reconciliations[c.Reconciliation]; of != nil {
		// A kind with no fix has no event, so its data is put as another kind's would be.
		for _, fix := range of.Fixes {
			for _, record := range append(compare.DecodeList(c.CopyRecord), compare.Decode(c.Record)) {
				event, _ := fix.Event.One(record, mapping.Vars{"$key": c.Key})
				asEvents, source = append(asEvents, mapping.Encode(event)), fix.Flow.Source
			}
		}
	}
	masker := mask.ForEvent(source, models.EventBody{Body: c.Body})
	for _, body := range asEvents {
		masker.Learn(source, models.EventBody{Body: body})
	}
	masker.Value(compare.Decode(c.CopyRecord))
	return masker
}

func (s *Service) maskAll(db *gorm.DB, corrections []models.Correction) {
	for i := range corrections {
		s.maskCorrection(&corrections[i], s.masker(db, &corrections[i]))
	}
}

func (s *Service) maskCorrection(c *models.Correction, masker *mask.Masker) {
	c.Differences = slices.Clone(c.Differences)
	for i, d := range c.Differences {
		shown := &c.Differences[i]
		shown.Truth, shown.Copy = masker.Field(d.Field, d.Truth), masker.Field(d.Field, d.Copy)
		if shown.Truth != nil && shown.Copy != nil && (*shown.Truth == mask.Hidden || *shown.Copy == mask.Hidden) {
			shown.Truth, shown.Copy = new(mask.Hidden), new(mask.Hidden) // what is private on one side is on the other
		}
	}
	key := masker.Key(s.Config().Reconciliations[c.Reconciliation], c.Key)
	c.Key, c.Entity = key, masker.Text(strings.ReplaceAll(c.Entity, c.Key, key))
	c.Note, c.Decision = masker.Text(c.Note), masker.Text(c.Decision)
	c.Body, c.Record, c.CopyRecord = nil, nil, nil
}
