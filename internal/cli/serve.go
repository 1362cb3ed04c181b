package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"

	"relevo/internal/access/auth"
	"relevo/internal/app"
	"relevo/internal/config"
	"relevo/internal/demo/drill"
	"relevo/internal/demo/drills"
	"relevo/internal/desk/versions"
)

// softMemoryLimit is where garbage is collected sooner, since it would otherwise grow as large as
// all that the receiver and the workers have within their budgets.
const softMemoryLimit = 276<<20 + ballast

// A small heap would be collected so often as to take a fifth of the time, and a large one would double. The ballast
// is never touched, so it takes no memory: with it, garbage may grow to 32 MiB and half of what is live.
const ballast, garbagePercent = 64 << 20, 50

type serveCommand struct{}

func (serveCommand) Help() string {
	return "SIGHUP reads the config again. SIGTERM or Ctrl-C finishes the calls in flight and stops."
}

func (serveCommand) Run(r *run) error {
	defer runtime.KeepAlive(make([]byte, ballast))
	if os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(garbagePercent))
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(softMemoryLimit))
	}

	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)

	cfg, noFile := config.Load(r.Config)
	if noFile != nil && !r.mayBeStored(noFile) {
		return noFile
	}
	storage, err := r.storage()
	if err != nil {
		return err
	}
	log := r.log(r.LogLevel)
	board := &drill.Board{Run: drills.Run, Obstacle: drills.Obstacle(r.DatabaseURL)}
	defer board.Stop()
	node, err := app.Start(r, app.Options{
		Storage: storage, Config: cfg, SecretKey: r.SecretKey, Listen: r.Listen, HooksListen: r.HooksListen,
		Log: log, Version: buildVersion(), Drills: board,
	})
	if errors.Is(err, versions.ErrRanFromFile) {
		return fmt.Errorf("%w; and %w, so it has no stored one to run", noFile, err)
	} else if err != nil {
		return err
	}
	if err := r.welcome(node); err != nil {
		return errors.Join(err, node.Stop())
	}

	for {
		select {
		case <-hangups:
			if cfg != nil {
				node.ReloadFile(r, r.Config)
			}
		case <-r.Done():
			log.Info("stopping, once the calls in flight have finished")
			return node.Stop()
		}
	}
}

func (r *run) welcome(node *app.App) error {
	token, err := auth.SetupToken(r, node.DB)
	if err != nil {
		return err
	}
	r.printf("Relevo is running at %s\n", node.Address)
	if node.Config().Confined {
		r.printf("There is no %s, so it runs the stored config. An admin changes that at %s/setup\n", r.Config, node.Address)
	}
	for _, source := range slices.Sorted(maps.Keys(node.Config().Sources)) {
		of := node.Config().Sources[source]
		if of.TakesWebhooks() {
			r.printf("  %s receives at %s/hooks/%s\n", source, node.Hooks, source)
		}
		if of.Poll != nil {
			r.printf("  %s polls %s\n", source, of.Poll.System.Name)
		}
	}
	if token != "" {
		r.printf("There are no users yet. Create the admin with this link, which works once:\n  %s/setup/%s\n", node.Address, token)
	}
	return nil
}
