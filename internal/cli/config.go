package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/db/paging"
	"relevo/internal/desk/health"
	"relevo/internal/desk/versions"
	"relevo/models"
)

const nodesPatience = 5 * time.Second

func (r *run) withVersions(do func(versions.Desk) error) error {
	return r.withKey(func(db *gorm.DB, key *secret.Key) error { return do(versions.Desk{DB: db, Key: key, By: operator}) })
}

func (r *run) mayBeStored(loading error) bool {
	return errors.Is(loading, config.ErrNoFile) && !r.namesConfig
}

// load gives the file's config, with stand-ins for its secrets, or else the stored one.
func (r *run) load() (*config.Config, error) {
	cfg, noFile := config.Load(r.Config)
	if !r.mayBeStored(noFile) || r.needDatabase() != nil {
		return cfg, noFile
	}
	err := r.withVersions(func(d versions.Desk) (err error) {
		if newest, err := versions.Newest(d.DB); err != nil || newest.ID == 0 || newest.File != "" {
			return cmp.Or(err, noFile)
		}
		cfg, err = d.Stored()
		return err
	})
	return cfg, err
}

func (r *run) loadWithSecrets() (*config.Config, error) {
	cfg, err := r.load()
	if err != nil || cfg.Confined || len(cfg.SecretUses) == 0 {
		return cfg, err
	}
	if err = r.needDatabase(); err == nil {
		err = r.withVersions(func(d versions.Desk) (err error) {
			cfg, err = d.WithSecrets(cfg)
			return err
		})
	}
	return cfg, err
}

type publishFlags struct {
	Reason string `placeholder:"TEXT" help:"Why, for the history."`
	Forget bool   `help:"Publish it even if it spells a once, an entity or an event's key in another way."`
}

type importCommand struct {
	publishFlags
	File string `arg:"" help:"The config, or - for standard input. A secret that it spells out is sealed, and left out of the version."`
}

func (c importCommand) Run(r *run) error {
	text, err := r.readFile(c.File)
	if err != nil {
		return err
	}
	return r.publish(func(d versions.Desk) (models.Version, error) {
		return d.Publish(versions.Draft{Name: c.File, Text: string(text), Reason: c.Reason, Forget: c.Forget})
	})
}

type rollbackCommand struct {
	publishFlags
	ID int64 `arg:"" name:"version" help:"Its number, as \"relevo config history\" gives it."`
}

func (c rollbackCommand) Run(r *run) error {
	return r.publish(func(d versions.Desk) (models.Version, error) {
		return d.Rollback(c.ID, versions.Draft{Reason: c.Reason, Forget: c.Forget})
	})
}

// publish returns once the running nodes have the version.
func (r *run) publish(do func(versions.Desk) (models.Version, error)) error {
	return r.withVersions(func(d versions.Desk) error {
		v, err := do(d)
		if refusal, is := errors.AsType[*models.Refusal](err); is && refusal.Reason.Has(models.MayForget) {
			return errors.New("this spells a once, an entity or an event's key in another way (" + refusal.Reason.Args["rules"] + "), " +
				"so an earlier order may be made a second time: " +
				"`relevo rehearse` shows which, and --forget publishes it all the same")
		}
		if err != nil {
			return err
		}
		r.printf("Version %d is the stored config.\n", v.ID)
		patience, cancel := context.WithTimeout(r, nodesPatience)
		defer cancel()
		for ticks := time.Tick(100 * time.Millisecond); ; <-ticks {
			behind, err := hostsWithout(d.DB, v.Digest)
			if err != nil || len(behind) == 0 {
				return err
			}
			if patience.Err() != nil {
				r.printf("It is not running on %s. A node that has a file goes by that.\n", strings.Join(behind, ", "))
				return nil
			}
		}
	})
}

func hostsWithout(db *gorm.DB, digest string) (hosts []string, err error) {
	nodes, err := health.Nodes(db)
	for _, node := range nodes {
		if node.Live && node.Digest != digest {
			hosts = append(hosts, node.Host)
		}
	}
	return hosts, err
}

type exportCommand struct {
	ID int64 `arg:"" optional:"" name:"version" help:"Its number. By default, the newest."`
}

func (c exportCommand) Run(r *run) error {
	if err := r.needDatabase(); err != nil {
		return err
	}
	return r.withVersions(func(d versions.Desk) error {
		v, err := versions.Newest(d.DB)
		if c.ID != 0 {
			v, err = d.Get(c.ID)
		}
		if err == nil && v.ID == 0 {
			err = errors.New("no config has run on this database yet")
		}
		r.printf("%s", v.Text)
		return err
	})
}

type historyCommand struct{}

func (historyCommand) Run(r *run) error {
	if err := r.needDatabase(); err != nil {
		return err
	}
	return r.withVersions(func(d versions.Desk) error {
		page, err := d.List(paging.Request{Limit: paging.MaxLimit})
		table := tabwriter.NewWriter(r.out, 0, 0, 2, ' ', 0)
		for _, v := range page.Items {
			why := strings.Join(strings.Fields(v.Reason), " ")
			if v.Restores != 0 {
				why = fmt.Sprintf("(back to %d) %s", v.Restores, why)
			}
			fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", v.ID, v.CreatedAt.UTC().Format(time.RFC3339), v.Author, why)
		}
		return errors.Join(err, table.Flush())
	})
}
