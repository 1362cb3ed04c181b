package handlers

import (
	"context"
	"encoding/csv"
	"io"
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/db/paging"
	sheets "relevo/internal/desk/sheet"
	"relevo/views/i18n"
)

const exportPageTimeout = 30 * time.Second

// export is a list as a CSV file that Excel opens with a double click, or as a workbook.
type export[T any] struct {
	name   string   // of the file, less its date and ending
	titles []string // ids of messages
	// moreTitles is for columns that depend on the config. It may be nil.
	moreTitles func(sheet) []string
	// read is called after the handler has returned, so it must not use the fiber.Ctx.
	read func(context.Context, paging.Request) (paging.Page[T], error)
	row  func(sheet, T) []string
}

// sheet writes values as Excel expects them in the reader's language.
type sheet struct{ *i18n.Locale }

func (s sheet) time(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.In(s.Zone).Format(time.DateTime)
}

// Where the comma marks decimals, Excel splits columns at semicolons.
func (s sheet) separator() rune {
	if s.T("number.point") == "," {
		return ';'
	}
	return ','
}

// wantsCSV reports whether a list's page was asked for as a file.
func wantsCSV(c *fiber.Ctx) bool { return c.Query("format") == "csv" }

func wantsWorkbook(c *fiber.Ctx) bool { return c.Query("format") == "xlsx" }

// send streams the whole list, a page at a time. The first page is read at once,
// so that a failure can still become an error page; a later one cuts the download.
func (e export[T]) send(h *Handlers, c *fiber.Ctx) error {
	first, err := e.read(c.UserContext(), paging.Request{Limit: paging.MaxLimit})
	if err != nil {
		return err
	}
	s, conn := sheet{h.locale(c)}, c.Context().Conn()
	name, write := e.name+"-"+s.Now.In(s.Zone).Format(time.DateOnly), s.writeCSV
	if wantsWorkbook(c) {
		write = writeWorkbook
		c.Attachment(name + ".xlsx")
	} else {
		c.Attachment(name + ".csv")
		c.Set(fiber.HeaderContentType, "text/csv; charset=utf-8")
	}

	body, out := io.Pipe()
	go func() {
		out.CloseWithError(write(out, func(add addRows) error {
			return e.rows(add, s, first, func(cursor string) (paging.Page[T], error) {
				ctx, cancel := context.WithTimeout(context.Background(), exportPageTimeout)
				defer cancel()
				_ = conn.SetWriteDeadline(time.Now().Add(2 * exportPageTimeout)) // if it is closed, the next write says so
				return e.read(ctx, paging.Request{Cursor: cursor, Limit: paging.MaxLimit})
			})
		}))
	}()
	return c.SendStream(body)
}

type addRows func([][]string) error

func (e export[T]) rows(add addRows, s sheet, page paging.Page[T], next func(string) (paging.Page[T], error)) (err error) {
	rows := [][]string{each(e.titles, func(id string) string { return s.T(id) })}
	if e.moreTitles != nil {
		rows[0] = append(rows[0], e.moreTitles(s)...)
	}
	for {
		for _, item := range page.Items {
			rows = append(rows, e.row(s, item))
		}
		if err := add(rows); err != nil || page.Next == "" {
			return err
		}
		if page, err = next(page.Next); err != nil {
			return err
		}
		rows = rows[:0]
	}
}

func (s sheet) writeCSV(out io.Writer, fill func(addRows) error) error {
	if _, err := io.WriteString(out, "\uFEFF"); err != nil { // or Excel garbles accents
		return err
	}
	w := csv.NewWriter(out)
	w.Comma, w.UseCRLF = s.separator(), true
	return fill(func(rows [][]string) error {
		return w.WriteAll(each(rows, func(row []string) []string { return each(row, sheets.Inert) }))
	})
}

func writeWorkbook(out io.Writer, fill func(addRows) error) error {
	book := sheets.NewWorkbook()
	defer book.Close()
	if err := fill(book.Add); err != nil {
		return err
	}
	return book.Finish(out)
}
