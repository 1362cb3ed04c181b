package cli

import (
	"log/slog"

	"relevo/internal/demo"
)

type demoCommand struct{}

func (demoCommand) Help() string {
	return "It listens on loopback only. Its data is its own, in a new folder that is removed when it stops: " +
		"it reads no config and touches no other database."
}

func (demoCommand) Run(r *run) error {
	r.printf("Starting the demo…\n")
	d, err := demo.Start(r, demo.Options{Listen: r.Listen, Within: r.DataDir, Log: r.log(slog.LevelError), Version: buildVersion()})
	if err != nil {
		return err
	}
	r.printf("\nRelevo is running at %s\n\n", d.Address)
	for _, user := range d.Users {
		r.printf("  %-8s %-21s password %s\n", user.Role, user.Email, user.Password)
	}
	r.printf("\nAPI token (admin): %s\nA pretend shop is taking orders. Ctrl-C stops it all.\n", d.Token)
	d.Trade(r)
	return d.Stop()
}
