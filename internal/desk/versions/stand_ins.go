package versions

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/models"
)

// A version is kept without its secrets, so a draft that is to be held against one is read without its own.

// includedMark starts the line that names each file in a version's Included.
const includedMark = "--- # "

// WithStandIns compiles a version with a stand-in for each secret. origin gives its environment, and the files that it has not kept.
func WithStandIns(v models.Version, origin config.Origin) (*config.Config, error) {
	others, unread := origin.ReadFile, v.Included
	origin.Secret = nil
	origin.ReadFile = func(path string) ([]byte, error) {
		for _, among := range []string{unread, v.Included} { // two folders may each have one of that name
			if _, rest, kept := strings.Cut(among, includedMark+filepath.Base(path)+"\n"); kept {
				text, _, _ := strings.Cut(rest, "\n"+includedMark)
				unread = rest
				return []byte(strings.TrimSuffix(text, "\n") + "\n"), nil
			}
		}
		return others(path)
	}
	cfg, err := origin.Read([]byte(v.Text))
	if err == nil {
		cfg.Version = v.ID
	}
	return cfg, err
}

var envReference = regexp.MustCompile(`\$\{([A-Za-z_]\w*)\}`)

// unsetIn turns the variables that a version names, and that are not set here, into secrets, which get stand-ins.
func unsetIn(v models.Version) *strings.Replacer {
	var pairs []string
	for _, match := range envReference.FindAllStringSubmatch(v.Text+v.Included, -1) {
		if os.Getenv(match[1]) == "" {
			pairs = append(pairs, match[0], "${secret:"+match[1]+"}")
		}
	}
	return strings.NewReplacer(pairs...)
}

// BesideNewest reads a file, and the version that last ran, both with stand-ins. Where that version
// names a variable that is not set here, both get a stand-in for it too.
func BesideNewest(db *gorm.DB, path string) (newest, draft *config.Config, err error) {
	v, err := Newest(db)
	if err != nil || v.ID == 0 {
		return nil, nil, cmp.Or(err, errors.New("no config has run on this database yet"))
	}
	unset := unsetIn(v)
	origin := config.Origin{Name: path, Env: os.LookupEnv, ReadFile: func(path string) ([]byte, error) {
		raw, err := os.ReadFile(path)
		return []byte(unset.Replace(string(raw))), err
	}}

	text, err := origin.ReadFile(path)
	if err == nil {
		draft, err = origin.Read(text)
	}
	if err == nil {
		draft, err = WithStandIns(Of(draft), origin)
	}
	if err != nil {
		return nil, nil, err
	}
	v.Text, v.Included = unset.Replace(v.Text), unset.Replace(v.Included)
	origin.Name = filepath.Join(filepath.Dir(path), fmt.Sprint("version ", v.ID))
	if newest, err = WithStandIns(v, origin); err != nil {
		return nil, nil, fmt.Errorf("the running version can't be read here, so give this command the node's files:\n%s", err.Error())
	}
	return newest, draft, nil
}
