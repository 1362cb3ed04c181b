package app

import (
	"context"
	"os"
	"time"

	"relevo/internal/config"
	"relevo/internal/desk/versions"
	"relevo/internal/gateway/names"
	"relevo/internal/gateway/queue"
	"relevo/internal/gateway/receive"
)

const followInterval = 500 * time.Millisecond

// Config is the running config.
func (a *App) Config() *config.Config { return a.config.Load() }

func (a *App) versions(ctx context.Context) versions.Desk {
	return versions.Desk{DB: a.DB.WithContext(ctx), Key: a.Key, By: queue.Itself}
}

func (a *App) readFirstConfig(ctx context.Context, cfg *config.Config) (err error) {
	if a.stamp, err = versions.Stamp(a.DB.WithContext(ctx)); err != nil {
		return err
	}
	if cfg == nil {
		cfg, err = a.versions(ctx).Stored()
	} else {
		cfg, err = a.versions(ctx).FromFile(cfg)
	}
	a.config.Store(cfg)
	return err
}

// Reload puts another file's config in force. Work in flight ends under the one that it began with.
func (a *App) Reload(file *config.Config) error {
	a.reloading.Lock()
	defer a.reloading.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), tasksTimeout)
	defer cancel()
	cfg, err := a.versions(ctx).FromFile(file)
	if err == nil {
		a.putInForce(ctx, cfg)
	}
	return err
}

// TakeUp puts the stored config in force without waiting to notice it. adjust may change it first, as the demo's history does.
func (a *App) TakeUp(ctx context.Context, adjust func(*config.Config)) (err error) {
	a.reloading.Lock()
	defer a.reloading.Unlock()
	if a.stamp, err = versions.Stamp(a.DB.WithContext(ctx)); err != nil {
		return err
	}
	cfg, err := a.versions(ctx).Stored()
	if err != nil {
		return err
	}
	if adjust != nil {
		adjust(cfg)
	}
	a.putInForce(ctx, cfg)
	return nil
}

// ReloadFile reads the config again. One that is refused leaves the running one
// in force, and raises an alert, since the next start would fail on it.
func (a *App) ReloadFile(ctx context.Context, path string) {
	cfg, err := config.Load(path)
	if err == nil {
		err = a.Reload(cfg)
	}
	a.noteReload(ctx, err)
}

func (a *App) noteReload(ctx context.Context, err error) {
	if err != nil {
		a.log.Error("the config was refused, and the running one stays", "error", err)
	} else {
		a.log.Info("the config was read again", "digest", a.Config().Digest, "version", a.Config().Version)
	}
	a.noteTask(ctx, reloadTask(), err)
}

func (a *App) putInForce(ctx context.Context, cfg *config.Config) {
	// First, so that the receiver knows a renamed source's keys. The workers try again until it works.
	if _, err := names.Register(a.DB.WithContext(ctx), cfg); err != nil {
		a.log.Warn("could not note the config's names", "error", err)
	}
	if err := receive.Adopt(ctx, a.DB, cfg); err != nil {
		a.log.Error("the config's deadlines are not in force: read it again", "error", err)
	}
	a.config.Store(cfg)
	a.configureJobs(ctx)
}

// followVersions takes up what is published, and the secrets that are entered, on any node.
func (a *App) followVersions(ctx context.Context) {
	for ticks := time.Tick(followInterval); ; {
		select {
		case <-ticks:
			if running := a.Config(); running.Confined || len(running.SecretUses) > 0 {
				a.catchUp(ctx)
			}
		case <-ctx.Done():
			return
		}
	}
}

func (a *App) catchUp(life context.Context) {
	a.reloading.Lock()
	defer a.reloading.Unlock()
	ctx, cancel := context.WithTimeout(life, tasksTimeout)
	defer cancel()
	stamp, err := versions.Stamp(a.alertDB.WithContext(ctx))
	if err != nil || stamp == a.stamp {
		return
	}
	cfg := a.Config()
	if cfg.Confined {
		cfg, err = a.versions(ctx).Stored()
	} else {
		cfg, err = a.versions(ctx).WithSecrets(cfg)
	}
	if err == nil {
		a.putInForce(ctx, cfg)
	} else if !versions.IsRefusal(err) { // the database will be asked again
		return
	}
	a.stamp = stamp
	a.noteReload(life, err)
}

// reloadTask names this machine's reading of the config, as the subject of job_failed.
func reloadTask() string {
	host, _ := os.Hostname() // only a label
	return "config on " + host
}
