package reconcile

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"relevo/internal/desk/sheet"
	"relevo/models"
)

// Answer settles what an upload leaves open, for it and for its reconciliation's later files.
// An upload that has had a run keeps the answers that the run read it by.
func (s *Service) Answer(ctx context.Context, by models.Actor, id int64, answerOn func(topic string) string) error {
	file, err := s.Preview(ctx, by, id)
	if err != nil {
		return err
	}
	answers := sheet.Answered(file.answers, file.Questions, answerOn)
	return s.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		changed := tx.Where("id = ? AND NOT EXISTS (SELECT FROM runs WHERE upload_id = uploads.id)", id).Select("Answers").Updates(&models.Upload{Answers: answers})
		if changed.Error != nil {
			return changed.Error
		}
		if changed.RowsAffected == 0 {
			return models.Conflict(models.Because(models.UploadCompared))
		}
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&models.UploadHabit{Reconciliation: file.Reconciliation, Answers: answers}).Error
	})
}
