package deliver

import (
	"context"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

const (
	readTries      = 3
	throttledTries = 10
	longestPause   = 5 * time.Second
	longestRest    = 2 * time.Minute // that a read waits for a system to let it in
	placePoll      = 20 * time.Millisecond
)

// Reader makes reads that belong to no delivery, within the same limits: each
// takes a lane of its own while it is in flight.
type Reader struct {
	DB     *gorm.DB
	Config func() *config.Config
	Client *remote.Client
}

// Read makes a call, and tries it again a few times. The error is the database's or ctx's.
func (r Reader) Read(ctx context.Context, call remote.Call, question remote.Question) (answer remote.Answer, v remote.Verdict, err error) {
	renewed := false
	for tries := 1; ; tries++ {
		if answer, v, err = r.readOnce(ctx, &call, question); err != nil {
			return answer, v, err
		}
		switch {
		case r.refusedOldCredentials(call, v) && tries < readTries:
		case v.Meaning == models.MeaningStaleToken && remote.Renews(call.System) && !renewed:
			renewed = true
		case v.Reason.Has(models.Throttled) && tries < throttledTries,
			v.Health == remote.Failing && tries < readTries:
			pause(ctx, min(remote.Pause(call.System.Retry, tries), longestPause))
		default:
			return answer, v, nil
		}
	}
}

// presentSystem is a call's system as the running config has it, since a read may
// wait through a reload. A next page's address gets no credentials that are meant for another.
func (r Reader) presentSystem(call remote.Call) *config.System {
	present := r.Config().Systems[call.System.Name]
	if present == nil || call.URL != "" && present.URL != call.System.URL {
		return call.System
	}
	return present
}

// refusedOldCredentials reports whether the config was reloaded while a call was being turned away.
func (r Reader) refusedOldCredentials(call remote.Call, v remote.Verdict) bool {
	refused := v.Meaning == models.MeaningStaleToken || v.Reason.Has(models.LoginRefused)
	return refused && r.presentSystem(call) != call.System
}

func (r Reader) readOnce(ctx context.Context, call *remote.Call, question remote.Question) (answer remote.Answer, v remote.Verdict, err error) {
	lane := &models.Lane{System: call.System.Name, EntityKey: uuid.New(), Fence: new(uuid.New())}
	for began := time.Now(); ; {
		call.System = r.presentSystem(*call)
		wait, err := r.enter(ctx, call.System, lane)
		if err != nil {
			return answer, v, err
		}
		if wait == 0 {
			break
		}
		waited := time.Since(began)
		if waited+wait > longestRest {
			return answer, remote.Verdict{Meaning: models.MeaningNotApplied, Reason: models.Because(models.SystemResting)}, nil
		}
		pause(ctx, max(wait, min(waited/10, pollInterval))) // a system that hangs is asked for a place less often
	}

	if call.Credential, err = r.Client.Credential(ctx, call.System); err == nil {
		limited, cancel := context.WithTimeout(ctx, call.System.Timeout)
		answer = r.Client.Send(limited, *call)
		cancel()
		answer, v = call.Wipe(answer, remote.Judge(answer, question, time.Now()))
		if v.Meaning == models.MeaningStaleToken {
			r.Client.Refused(call.System, call.Credential)
		}
	}
	if r.refusedOldCredentials(*call, v) {
		v.Health = remote.Unclear
	}
	if left := r.leave(context.WithoutCancel(ctx), call.System, lane, v); err == nil {
		err = left
	}
	if err == nil {
		err = ctx.Err()
	}
	return answer, v, err
}

// enter takes a place among the system's calls, or says how long to wait for one.
func (r Reader) enter(ctx context.Context, system *config.System, lane *models.Lane) (wait time.Duration, err error) {
	err = r.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		b, err := lockBacklog(tx, system.Name)
		if err != nil {
			return err
		}
		if allowed := b.allowance(system); allowed.Requests == 0 || b.Name == "" {
			wait = max(allowed.Next.Sub(b.Now), placePoll)
			return nil
		}
		// If this node dies, the lease runs out and a worker finds the lane empty.
		lane.DueAt = b.Now.Add(system.Timeout + time.Second)
		if err := tx.Create(lane).Error; err != nil {
			return err
		}
		return b.spend(tx, system, 1, 0)
	})
	return wait, err
}

func (r Reader) leave(ctx context.Context, system *config.System, lane *models.Lane, v remote.Verdict) error {
	ctx, cancel := context.WithTimeout(ctx, claimTimeout)
	defer cancel()
	return r.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		b := &batch{tx: tx}
		b.check(tx.Exec(`SELECT set_config('synchronous_commit', 'off', true)`).Error)
		b.check(tx.Delete(lane).Error)
		b.readClock()
		b.tellLimits(system, r.Config().OwnerOf(system), func(limits remote.Limits) {
			// A listing that fails is no reason to hold back deliveries, unless it was the breaker's probe.
			if v.Health == remote.Failing && limits.State.OpenUntil == nil {
				v.Health = remote.Unclear
			}
			limits.Hear(v)
		})
		return b.err
	})
}
