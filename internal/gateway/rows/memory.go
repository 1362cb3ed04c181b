package rows

import (
	"sync"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

const (
	mostRemembered = 30_000
	// mostPacked is the bytes of all the tables that are held whole.
	mostPacked = 32 << 20
)

// Memory has rows that were read, for work that asks for the same few over and over. It never learns of a change to them.
type Memory struct {
	// With these, work that asks for too many has their tables read whole, in the background.
	DB     *gorm.DB
	Config *config.Config

	packing sync.Mutex // held while a table is read, and only then is tables changed
	mu      sync.RWMutex
	found   mapping.Found
	tables  map[string]*packed
}

// Of is nil for a key that has no row, or has not been read.
func (m *Memory) Of(key models.RowKey) []mapping.Row {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if table := m.tables[key.Table]; table != nil && m.Config.ByKey(key) {
		if rows := table.find(key.Value); rows != nil {
			return rows
		}
	}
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
			if m.DB != nil && m.packing.TryLock() {
				go m.packMostAsked(m.found)
			}
			m.found = mapping.Found{}
		}
		for _, key := range unread {
			found[key], m.found[key] = fresh[key], fresh[key]
		}
		return found, nil
	}
}

// packMostAsked reads the table that most of some rows are of. If that fails, its rows go on being read one by one.
func (m *Memory) packMostAsked(found mapping.Found) {
	defer m.packing.Unlock()
	most, counts, room := "", map[string]int{}, mostPacked
	for key, rows := range found {
		if rows != nil && m.Config.ByKey(key) && m.tables[key.Table] == nil {
			if counts[key.Table]++; counts[key.Table] > counts[most] {
				most = key.Table
			}
		}
	}
	for _, table := range m.tables {
		room -= table.size
	}
	if most == "" || room <= 0 {
		return
	}
	if table, err := pack(m.DB, m.Config.Tables[most], room); err == nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.tables == nil {
			m.tables = map[string]*packed{}
		}
		m.tables[most], m.found = table, nil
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
