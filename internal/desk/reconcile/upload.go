package reconcile

import (
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/desk/compare"
	"relevo/models"
)

// Upload keeps a file for a run, if it can be read, or could be with the answer to a question.
func (s *Service) Upload(ctx context.Context, by models.Actor, name, fileName string, content []byte) (id int64, err error) {
	if err := by.Need(models.Support); err != nil {
		return 0, err
	}
	of := s.Config().Reconciliations[name]
	if of == nil {
		return 0, models.NotFound()
	}
	db := s.DB.WithContext(ctx)
	var habit models.UploadHabit
	if err := db.Where("reconciliation = ?", name).Find(&habit).Error; err != nil {
		return 0, err
	}
	upload := &models.Upload{Reconciliation: name, Name: models.Clip(fileName, 200), Content: content, Author: by.Name, Makers: by.Makers, Answers: habit.Answers}
	if _, why := readFile(of, upload); why != nil {
		return 0, models.Invalid(why)
	}
	err = db.Exec(`DELETE FROM uploads WHERE created_at < now() - interval '1 day'
		AND NOT EXISTS (SELECT FROM runs WHERE NOT tidied AND upload_id = uploads.id)`).Error
	if err != nil {
		return 0, err
	}
	err = db.Create(upload).Error
	return upload.ID, err
}

// Preview says how an upload is read. Only its author sees it, or starts its run,
// so that the run's author is the one who chose the data.
func (s *Service) Preview(ctx context.Context, by models.Actor, id int64) (*File, error) {
	var upload models.Upload
	err := s.DB.WithContext(ctx).Where("id = ? AND author = ?", id, by.Name).Take(&upload).Error
	of := s.Config().Reconciliations[upload.Reconciliation]
	if errors.Is(err, gorm.ErrRecordNotFound) || err == nil && of == nil {
		return nil, models.NotFound()
	} else if err != nil {
		return nil, err
	}
	file, why := readFile(of, &upload)
	if why != nil {
		return nil, models.Invalid(why)
	}
	return file, nil
}

// settledFile refuses an upload that still has a question open.
func (s *Service) settledFile(ctx context.Context, author string, id int64) (*File, error) {
	file, err := s.Preview(ctx, models.Actor{Name: author}, id)
	if err == nil && file.Open != nil {
		return nil, models.Invalid(file.Open)
	}
	return file, err
}

// coverUpload narrows a run to the interval that its file covers.
func (s *Service) coverUpload(ctx context.Context, of *config.Reconciliation, run *models.Run, id int64) error {
	file, err := s.settledFile(ctx, run.StartedBy, id)
	if err != nil {
		return err
	}
	if file.Reconciliation != of.Name {
		return models.NotFound()
	}
	run.Scope, run.UploadID, run.Key = models.ScopeUpload, &id, ""
	run.Makers = run.Makers.With(file.makers...)
	if file.From.After(run.From) {
		run.From = file.From
	}
	if !file.To.IsZero() && (run.To.IsZero() || file.To.Before(run.To)) {
		run.To = file.To
	}
	return nil
}

// listUpload takes the place of the copy's listing.
func (r *runner) listUpload(ctx context.Context) error {
	file, err := r.settledFile(ctx, r.run.StartedBy, *r.run.UploadID)
	if refusal, unreadable := errors.AsType[*models.Refusal](err); unreadable {
		return refusal.Reason
	} else if err != nil {
		return err
	}
	_, copied := compare.Sides(r.of)
	r.run.Phase = models.PhaseCompare
	return r.commit(func(tx *gorm.DB) error {
		for chunk := range slices.Chunk(file.table.Rows, commitRows) {
			var rows []listed
			for _, row := range chunk {
				record, why := copied.Read(rowData(file.table, row, file.Used))
				if why != nil {
					return why
				}
				if record.Counts {
					rows = r.countRecord(copied, &r.run.Copy, record, rows)
				}
			}
			if err := r.insertListed(tx, copied, rows); err != nil {
				return err
			}
		}
		return nil
	})
}
