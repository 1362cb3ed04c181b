package secret

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"gorm.io/gorm"
)

const hashKeySetting = "hash_key"

// sealedTables are all that keep something sealed for longer than a page is open, with the column that names each row's owner.
var sealedTables = map[string]string{"credentials": "system", "secrets": "name"}

// Rotate has a database belong to the next key. It takes one transaction, with no node running and no other rotation.
func (k *Key) Rotate(tx *gorm.DB, next *Key) error {
	for table, owner := range sealedTables {
		var rows []struct {
			Owner  string
			Sealed []byte
		}
		if err := tx.Table(table).Select(owner + " AS owner, sealed").Where("sealed IS NOT NULL").Find(&rows).Error; err != nil {
			return err
		}
		for _, row := range rows {
			plain, err := k.Open(row.Sealed, row.Owner)
			if err == nil {
				err = tx.Table(table).Where("sealed = ?", row.Sealed).Update("sealed", next.Seal(plain, row.Owner)).Error
			}
			if err != nil {
				return err
			}
		}
	}
	return tx.Exec(`WITH forgotten AS (DELETE FROM sent_forms) INSERT INTO settings VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value`,
		hashKeySetting, next.Seal(k.hashing, hashKeySetting)).Error
}

func nextPathIn(dir string) string { return pathIn(dir) + ".next" }

// KeepNext puts the key that is to follow beside that of a data directory, which has just been claimed.
// Claimed moves it into place once the database belongs to it, so a rotation may be cut short anywhere.
func KeepNext(dir, text string) error {
	if err := os.Remove(nextPathIn(dir)); err != nil && !errors.Is(err, fs.ErrNotExist) { // of one that never took effect
		return err
	}
	return create(nextPathIn(dir), text)
}

func finishRotation(db *gorm.DB, dir string) (*Key, error) {
	text, err := os.ReadFile(nextPathIn(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrOtherKey
	} else if err != nil {
		return nil, err
	}
	key, err := Claimed(db, strings.TrimSpace(string(text)), "")
	if err != nil {
		return nil, err
	}
	return key, os.Rename(nextPathIn(dir), pathIn(dir))
}
