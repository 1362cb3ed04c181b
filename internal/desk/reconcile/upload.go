package reconcile

import (
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/desk/compare"
	"relevo/internal/gateway/rows"
	"relevo/models"
)

// Upload keeps a file for a run, if it can be read, or could be with the answer to a question.
func (s *Service) Upload(ctx context.Context, by models.Actor, name, fileName string, content []byte) (*File, error) {
	if err := by.Need(models.Support); err != nil {
		return nil, err
	}
	of := rows.Reading(s.DB.WithContext(ctx), s.Config(), name)
	if of == nil {
		return nil, models.NotFound()
	}
	db := s.DB.WithContext(ctx)
	var habit models.UploadHabit
	if err := db.Where("reconciliation = ?", name).Find(&habit).Error; err != nil {
		return nil, err
	}
	upload := &models.Upload{Reconciliation: name, Name: models.Clip(fileName, 200), Content: content, Author: by.Name, Makers: by.Makers, Answers: habit.Answers}
	file, why := readFile(of, upload)
	if why != nil {
		return nil, models.Invalid(why)
	}
	err := db.Exec(`DELETE FROM uploads WHERE created_at < now() - interval '1 day'
		AND NOT EXISTS (SELECT FROM runs WHERE NOT tidied AND upload_id = uploads.id)`).Error
	if err != nil {
		return nil, err
	}
	err = db.Create(upload).Error
	file.ID = upload.ID
	return file, err
}

// Preview says how an upload is read. Only its author sees it, or starts its run,
// so that the run's author is the one who chose the data.
func (s *Service) Preview(ctx context.Context, by models.Actor, id int64) (*File, error) {
	var upload models.Upload
	err := s.DB.WithContext(ctx).Where("id = ? AND author = ?", id, by.Name).Take(&upload).Error
	of := rows.Reading(s.DB.WithContext(ctx), s.Config(), upload.Reconciliation)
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

// cover narrows a run to the interval that its file covers.
func (f *File) cover(of *config.Reconciliation, run *models.Run) error {
	if f.Reconciliation != of.Name {
		return models.NotFound()
	}
	if f.Open != nil {
		return models.Invalid(f.Open)
	}
	run.Scope, run.UploadID, run.Key = models.ScopeUpload, new(f.ID), ""
	run.Makers = run.Makers.With(f.makers...)
	if f.From.After(run.From) {
		run.From = f.From
	}
	if !f.To.IsZero() && (run.To.IsZero() || f.To.Before(run.To)) {
		run.To = f.To
	}
	return nil
}

// listUpload takes the place of the copy's listing.
func (r *runner) listUpload(ctx context.Context) error {
	file, err := r.Preview(ctx, models.Actor{Name: r.run.StartedBy}, *r.run.UploadID)
	if refusal, unreadable := errors.AsType[*models.Refusal](err); unreadable {
		return refusal.Reason
	} else if err != nil {
		return err
	} else if file.Open != nil {
		return file.Open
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
