package rows

import (
	"sync"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

const mostRemembered = 30_000

// Memory has rows that were read, for work that asks for the same few over and over. It never learns of a change to them.
type Memory struct {
	mu    sync.RWMutex
	found mapping.Found
}

// Of is nil for a key that has no row, or has not been read.
func (m *Memory) Of(key models.RowKey) []mapping.Row {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.found[key]
}

// Before has a loader read only the keys that are not remembered.
func (m *Memory) Before(load mapping.Loader) mapping.Loader {
	return func(keys []models.RowKey) (mapping.Found, error) {
		found, unread := m.recall(keys)
		if len(unread) == 0 {
			return found, nil
		}
		fresh, err := load(unread)
		if err != nil {
			return nil, err
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.found == nil {
			m.found = mapping.Found{}
		} else if len(m.found) > mostRemembered {
			clear(m.found)
		}
		for _, key := range unread {
			found[key], m.found[key] = fresh[key], fresh[key]
		}
		return found, nil
	}
}

func (m *Memory) recall(keys []models.RowKey) (found mapping.Found, unread []models.RowKey) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	found, unread = make(mapping.Found, len(keys)), make([]models.RowKey, 0, len(keys))
	for _, key := range keys {
		if rows, read := m.found[key]; read {
			found[key] = rows
		} else {
			unread = append(unread, key)
		}
	}
	return found, unread
}

// Remembering is a Loader with a Memory of its own.
func Remembering(db *gorm.DB, cfg *config.Config) mapping.Loader {
	return new(Memory).Before(Loader(db, cfg))
}
