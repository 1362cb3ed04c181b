package cli

import (
	"crypto/rand"
	_ "embed" // for starter.yaml
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"relevo/internal/provider"
)

//go:embed starter.yaml
var starter string

type initCommand struct{}

func (initCommand) Run(r *run) error {
	sample := filepath.Join(filepath.Dir(r.Config), "sample-event.json")
	if err := writeNew(r.Config, strings.Replace(starter, "FRESH_SECRET", rand.Text(), 1), 0o600); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists, and was left as it is", r.Config)
	} else if err != nil {
		return err
	}
	r.printf("Wrote %s, with a new secret.\n", r.Config)
	if err := writeNew(sample, provider.All["shopify"].Sample+"\n", 0o644); err == nil {
		r.printf("Wrote %s, an order as Shopify sends it.\n", sample)
	} else if !errors.Is(err, fs.ErrExist) {
		return err
	}
	r.printf(`
Next, put your ERP's address in it, and then:
  relevo try shop %[1]s     shows the request that the order would cause
  relevo serve %[2]s     starts Relevo
  relevo send shop %[1]s    posts the order to it
`, sample, strings.Repeat(" ", len(sample)+3))
	return nil
}

func writeNew(path, text string, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
