// Package demo runs Relevo between a pretend shop, ERP and CRM.
package demo

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"

	"relevo/internal/access/auth"
	"relevo/internal/app"
	"relevo/internal/demo/drill"
	"relevo/internal/demo/drills"
	"relevo/internal/desk/versions"
	"relevo/models"
)

var itself = models.Actor{Name: "demo", Role: models.Admin}

// Options are what a demo is started with.
type Options struct {
	Listen  string
	Within  string // where its own folder is made; by default, with other temporary files
	Log     *slog.Logger
	Version string
}

// User is a sign-in to the demo.
type User struct {
	Role     models.Role
	Email    string
	Password string
}

// Demo is a running demo.
type Demo struct {
	*app.App
	*World
	Users []User
	Token string // the admin's, for the API
	dir   string
	board *drill.Board
}

// Start starts the pretend systems, and a Relevo with a database of its own.
func Start(ctx context.Context, o Options) (*Demo, error) {
	if host, _, _ := net.SplitHostPort(o.Listen); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("the demo listens on loopback only, such as 127.0.0.1:8080, and not on %s", o.Listen)
	}
	d := &Demo{}
	if err := d.start(ctx, o); err != nil {
		return nil, errors.Join(err, d.Stop())
	}
	return d, nil
}

func (d *Demo) start(ctx context.Context, o Options) (err error) {
	if o.Within != "" {
		if err := os.MkdirAll(o.Within, 0o711); err != nil {
			return err
		}
	}
	if d.dir, err = os.MkdirTemp(o.Within, "relevo-demo-"); err != nil {
		return err
	}
	if d.World, err = NewWorld(ctx, 1); err != nil {
		return err
	}
	d.board = &drill.Board{Run: drills.Run, Systems: d.panel()}
	d.App, err = app.Start(ctx, app.Options{
		Storage: app.Storage{DataDir: d.dir}, Listen: o.Listen, Log: o.Log, Version: o.Version, Drills: d.board,
	})
	if err != nil {
		return err
	}
	for _, name := range secretNames {
		if err := d.versions(ctx).SetSecret(name, d.env[name]); err != nil {
			return err
		}
	}
	if err := d.publish(ctx, "Join the shop, the ERP and the CRM"); err != nil {
		return err
	}
	if err := d.makeHistory(ctx); err != nil {
		return err
	}
	return cmp.Or(d.open(ctx), d.addUsers(ctx))
}

func (d *Demo) versions(ctx context.Context) versions.Desk {
	return versions.Desk{DB: d.DB.WithContext(ctx), Key: d.Key, By: itself}
}

// publish makes the config a stored one, which a visitor can change.
func (d *Demo) publish(ctx context.Context, reason string) error {
	if _, err := d.versions(ctx).Publish(versions.Draft{Text: d.configText(), Reason: reason}); err != nil {
		return err
	}
	return d.TakeUp(ctx, nil)
}

func (d *Demo) addUsers(ctx context.Context) (err error) {
	password := "demo-" + strings.ToLower(rand.Text()[:10])
	for _, role := range models.Roles {
		user := User{role, string(role) + "@example.com", password}
		if err := auth.AddUser(ctx, d.DB, itself, user.Email, user.Password, role); err != nil {
			return err
		}
		d.Users = append(d.Users, user)
	}
	d.Token, err = auth.CreateToken(ctx, d.DB, itself, d.Users[len(d.Users)-1].Email)
	return err
}

// Stop stops it all, and removes the demo's folder.
func (d *Demo) Stop() (err error) {
	if world := d.World; world != nil {
		world.Heal()
		defer world.Close()
	}
	if d.App != nil {
		err = d.App.Stop()
	}
	if d.board != nil {
		d.board.Stop()
	}
	if d.dir != "" {
		err = errors.Join(err, os.RemoveAll(d.dir))
	}
	return err
}
