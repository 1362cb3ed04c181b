package rows

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/db/postgres"
)

const (
	// No text holds either of these. One sorts after every other byte, and the other before.
	rowStart, cellEnd = "\xff", "\x00"
	rowsPerBlock      = 32
	rowsPerQuery      = 128 * rowsPerBlock
)

// packed is a table's rows in the order of their keys, some to a text. So they take little more memory than their cells.
type packed struct {
	columns []string
	blocks  []string
	size    int
}

// pack reads a table, or as much of its start as fits in so many bytes.
func pack(db *gorm.DB, table *config.Table, room int) (*packed, error) {
	t, query, args := &packed{columns: table.Columns}, "SELECT key", []any{"", table.Name, rowsPerQuery}
	for _, column := range table.Columns[1:] {
		args = append(args, column)
		query += fmt.Sprintf(", cells ->> $%d::text", len(args))
	}
	for more := true; more; {
		p := postgres.NewPipe(db)
		p.Queue(query+` FROM table_rows WHERE key > $1 AND table_name = $2 ORDER BY key LIMIT $3`, args...).Query(func(stored pgx.Rows) error {
			more = t.read(stored, room) == rowsPerQuery
			return nil
		})
		if err := p.Flush(); err != nil {
			return nil, err
		}
		args[0] = t.lastKey()
	}
	return t, nil
}

func (t *packed) read(stored pgx.Rows, room int) (count int) {
	var block []byte
	endBlock := func() { t.blocks, t.size, block = append(t.blocks, string(block)), t.size+len(block), block[:0] }
	for t.size+len(block) < room && stored.Next() {
		block = append(block, rowStart...)
		for _, cell := range stored.RawValues() {
			block = append(append(block, cell...), cellEnd...)
		}
		if count++; count%rowsPerBlock == 0 {
			endBlock()
		}
	}
	if len(block) > 0 {
		endBlock()
	}
	return count
}

func (t *packed) lastKey() (key string) {
	if len(t.blocks) > 0 {
		block := t.blocks[len(t.blocks)-1]
		key, _, _ = strings.Cut(block[strings.LastIndex(block, rowStart)+1:], cellEnd)
	}
	return key
}

// find is nil for a key that has no row here.
func (t *packed) find(key string) []mapping.Row {
	head := rowStart + key + cellEnd
	next, _ := slices.BinarySearch(t.blocks, head+rowStart+rowStart)
	if next == 0 {
		return nil
	}
	_, cells, found := strings.Cut(t.blocks[next-1], head)
	if !found {
		return nil
	}
	row := mapping.Row{t.columns[0]: key}
	for _, column := range t.columns[1:] {
		row[column], cells, _ = strings.Cut(cells, cellEnd)
	}
	return []mapping.Row{row}
}
