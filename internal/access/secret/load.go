package secret

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gorm.io/gorm"
)

func pathIn(dir string) string { return filepath.Join(dir, "secret.key") }

// FromDir reads the key in a data directory, making it the first time.
func FromDir(dir string) (*Key, error) {
	text, err := Keep(dir, rand.Text()+rand.Text())
	if err != nil {
		return nil, err
	}
	return NewKey(text)
}

// Keep puts a key's text in a data directory that has none, and gives the one that is now there.
func Keep(dir, text string) (string, error) {
	kept, err := Read(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if err = create(pathIn(dir), text); err != nil {
			return "", fmt.Errorf("secret key: %w", err)
		}
		return Read(dir)
	}
	return kept, err
}

// Read gives the text of the key in a data directory.
func Read(dir string) (string, error) {
	text, err := os.ReadFile(pathIn(dir))
	if err != nil {
		return "", fmt.Errorf("secret key: %w", err)
	}
	return strings.TrimSpace(string(text)), nil
}

// create links a finished file into place, so that neither a crash nor a second
// process can leave half a key or replace a whole one.
func create(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o711); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "secret.key.*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(text + "\n")
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// ErrOtherKey means that the database was set up with another secret key.
var ErrOtherKey = errors.New("this database belongs to another secret key: " +
	"give every node the same --secret-key (by default it is in secret.key, in the first node's data directory)")

// Claim ties a new database to the key, and refuses one that is tied to another.
func (k *Key) Claim(db *gorm.DB) error {
	proof := k.Hash("secret key")
	var stored struct{ Value []byte }
	err := db.Raw(`
		INSERT INTO settings VALUES ('secret_key', ?)
		ON CONFLICT (name) DO UPDATE SET value = settings.value RETURNING value`, proof).Scan(&stored).Error
	if err == nil && !bytes.Equal(stored.Value, proof) {
		return ErrOtherKey
	}
	return err
}
