package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"relevo/internal/access/auth"
	"relevo/internal/app"
	"relevo/models"
)

type userAddCommand struct {
	Email string      `arg:"" help:"The address to sign in with."`
	Role  models.Role `required:"" enum:"support,manager,admin" placeholder:"ROLE" help:"support, manager or admin."`
}

func (c userAddCommand) Run(r *run) error {
	password, err := r.readPassword("Password")
	if err != nil {
		return err
	}
	return r.withDatabase(func(d *app.Database) error {
		if err := auth.AddUser(r, d.DB, operator, c.Email, password, c.Role); err != nil {
			return err
		}
		r.printf("Added %s, with the role %s.\n", c.Email, c.Role)
		return nil
	})
}

// terminal is standard input, if it is one.
func (r *run) terminal() *os.File {
	if file, isFile := r.in.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}

func (r *run) readPassword(what string) (string, error) {
	file := r.terminal()
	if file == nil {
		line, err := bufio.NewReader(r.in).ReadString('\n')
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return strings.TrimRight(line, "\r\n"), err
	}
	var typed [2]string
	for i, prompt := range []string{what + ": ", "Once more: "} {
		fmt.Fprint(r.err, prompt)
		text, err := term.ReadPassword(int(file.Fd()))
		if fmt.Fprintln(r.err); err != nil {
			return "", err
		}
		typed[i] = string(text)
	}
	if typed[0] != typed[1] {
		return "", errors.New("the two differ")
	}
	return typed[0], r.Err()
}

type userResetCommand struct {
	Email string `arg:"" help:"The user who is locked out."`
}

func (c userResetCommand) Run(r *run) error {
	site := "http://" + r.Listen
	if cfg, err := r.load(); err == nil { // only to know the address
		site = cmp.Or(cfg.DashboardURL, site)
	}
	return r.withDatabase(func(d *app.Database) error {
		user, err := auth.Find(r, d.DB, operator, c.Email)
		if err != nil {
			return err
		}
		token, err := auth.Reset(r, d.DB, operator, user.ID)
		if err == nil {
			r.printf("%s/setup/%s\n", site, token)
		}
		return err
	})
}

type tokenCreateCommand struct {
	Name  string `placeholder:"TEXT" help:"What the token is for."`
	Email string `arg:"" help:"The user whose role the token gets."`
}

func (c tokenCreateCommand) Run(r *run) error {
	return r.withDatabase(func(d *app.Database) error {
		token, err := auth.CreateNamedToken(r, d.DB, operator, c.Email, c.Name)
		if err == nil {
			r.printf("%s\n", token)
		}
		return err
	})
}
