package drills

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/url"
	"os"
	"strings"

	"gorm.io/gorm"

	"relevo/internal/access/auth"
	"relevo/internal/db/embedded"
	"relevo/internal/db/postgres"
	"relevo/models"
)

const template = "drill_template"

// databases is a throwaway PostgreSQL, in which each drill gets a database.
type databases struct {
	dir    string
	server *embedded.Server
	admin  *gorm.DB
	token  string // a manager's, good in every one of them
}

func startDatabases(ctx context.Context, log *slog.Logger) (*databases, error) {
	d := &databases{}
	if err := d.start(ctx, log); err != nil {
		return nil, errors.Join(err, d.remove())
	}
	return d, nil
}

func (d *databases) start(ctx context.Context, log *slog.Logger) (err error) {
	if d.dir, err = os.MkdirTemp("", "relevo-drills-"); err != nil {
		return err
	}
	if d.server, err = embedded.StartThrowaway(ctx, d.dir, log); err != nil {
		return err
	}
	if d.admin, err = postgres.Open(ctx, d.server.URL(), 1); err != nil {
		return err
	}
	address, err := d.create(ctx, template, "template0")
	if err != nil {
		return err
	}
	db, err := postgres.Open(ctx, address, 2)
	if err != nil {
		return err
	}
	defer postgres.Close(db) // a database that is in use can't be copied
	if err := postgres.Migrate(ctx, db); err != nil {
		return err
	}
	const manager = "manager@example.com"
	by := models.Actor{Name: "drills", Role: models.Admin}
	if err := auth.AddUser(ctx, db, by, manager, rand.Text(), models.Manager); err != nil {
		return err
	}
	d.token, err = auth.CreateToken(ctx, db, by, manager)
	return err
}

// fresh makes a migrated database, and gives its URL.
func (d *databases) fresh(ctx context.Context) (string, error) {
	return d.create(ctx, "drill_"+strings.ToLower(rand.Text()), template)
}

func (d *databases) create(ctx context.Context, name, from string) (string, error) {
	address, err := url.Parse(d.server.URL())
	if err != nil {
		return "", err
	}
	address.Path = "/" + name
	return address.String(), d.admin.WithContext(ctx).Exec("CREATE DATABASE " + name + " TEMPLATE " + from).Error
}

func (d *databases) remove() (err error) {
	if d.admin != nil {
		postgres.Close(d.admin)
	}
	if d.server != nil {
		err = d.server.Stop()
	}
	return errors.Join(err, os.RemoveAll(d.dir))
}
