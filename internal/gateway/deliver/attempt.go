package deliver

import (
	"maps"
	"time"

	"relevo/internal/config"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// maxKeptFailure is how much is kept of an answer that no step will use.
const maxKeptFailure = 64 << 10

// completed is the call's attempt with its answer.
func (c *call) completed(now time.Time) *models.Attempt {
	attempt, answer := c.attempt, c.answer
	attempt.FinishedAt = new(attempt.StartedAt.Add(min(answer.Took, now.Sub(attempt.StartedAt))))
	attempt.Meaning, attempt.Reason = c.verdict.Meaning, c.verdict.Reason
	attempt.Status, attempt.Answer, attempt.Headers = answer.Status, answer.Body, models.CleanAll(answer.Headers)
	maps.DeleteFunc(attempt.Headers, func(name, _ string) bool { return name == "set-cookie" })
	if answer.TooLarge || attempt.Meaning != models.MeaningDone && attempt.Meaning != models.MeaningDrift {
		attempt.Answer = answer.Body[:min(len(answer.Body), maxKeptFailure)]
	}
	return &attempt
}

func storedAnswer(attempt *models.Attempt) remote.Answer {
	return remote.Answer{Status: attempt.Status, Headers: attempt.Headers, Body: attempt.Answer, Sent: true}
}

// completeLate is all that a worker may do once it has lost its lease.
func (b *batch) completeLate(c *call) {
	if c != nil {
		attempt := c.completed(b.now)
		b.check(b.tx.Model(attempt).Where("status = 0").
			Select("FinishedAt", "Meaning", "Reason", "Status", "Headers", "Answer").Updates(attempt).Error)
	}
}

// awaits reports whether a call is the job's open attempt. It is not if the database has lost that.
func (j *job) awaits(c *call) bool {
	return j.findRow(func(r *models.Step) bool { return r.OpenAttempt != nil && *r.OpenAttempt == c.attempt.ID }) != nil
}

// record takes in the answer to this turn's own request.
func (j *job) record(c *call) {
	row := j.findRow(func(r *models.Step) bool { return r.ID == c.attempt.StepID })
	attempt := c.completed(j.now)
	j.heard = c.verdict
	j.task(j.stepOf(row), row).conclude(attempt, outcome{c.answer, c.question, c.verdict, c.Credential, c.get})
	if c.verdict.Meaning == models.MeaningDone { // it may have turned out to be no good answer after all
		answer, v := c.Wipe(storedAnswer(attempt), remote.Verdict{Meaning: attempt.Meaning, Reason: attempt.Reason})
		attempt.Answer, attempt.Headers, attempt.Reason = answer.Body, answer.Headers, v.Reason
	}

	j.tallies.Count(models.TallyAttempted, attempt.System, c.answer.Took)
	if attempt.Meaning != models.MeaningDone {
		j.tallies.Count(models.TallyFailed, attempt.System, 0)
	}
}

// outcome is an answer and what was made of it.
type outcome struct {
	answer     remote.Answer
	question   remote.Question
	verdict    remote.Verdict
	credential remote.Credential
	get        *config.Get // of a lookup
}

func (t task) conclude(attempt *models.Attempt, o outcome) {
	t.row.OpenAttempt = nil
	t.attempts.add(attempt)
	if attempt.Purpose == models.Lookup {
		t.concludeLookup(attempt, o)
	} else {
		t.concludeSend(attempt, o)
	}
}

// takeOver ends the attempt of a worker that was lost. Its outcome is unknown,
// unless that worker came back and completed it.
func (j *job) takeOver() {
	row := j.findRow(func(r *models.Step) bool { return r.OpenAttempt != nil })
	if row == nil || j.stepOf(row) == nil {
		return
	}
	t := j.task(j.stepOf(row), row)
	attempt := j.closeOpenAttempt(row)
	if attempt.Purpose == models.Lookup {
		return // it will be made again
	}
	o := outcome{answer: storedAnswer(attempt), verdict: remote.Verdict{Meaning: attempt.Meaning, Reason: attempt.Reason}}
	if attempt.Meaning == models.MeaningDone {
		o.verdict = remote.Judge(o.answer, t.question(), j.now)
	}
	t.conclude(attempt, o)
}

func (j *job) closeOpenAttempt(row *models.Step) *models.Attempt {
	attempt := j.loadAttempt(*row.OpenAttempt)
	if attempt.FinishedAt == nil {
		attempt.FinishedAt, attempt.Meaning, attempt.Reason = &j.now, models.MeaningUnknown, models.Because(models.WorkerLost)
	}
	row.OpenAttempt = nil
	j.steps.add(row)
	j.attempts.add(attempt)
	return attempt
}

func (j *job) loadAttempt(id int64) *models.Attempt {
	attempt := &models.Attempt{ID: id}
	j.check(j.tx.Take(attempt).Error)
	return attempt
}
