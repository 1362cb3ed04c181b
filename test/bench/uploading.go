package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

const uploadedRows = 100_000

func uploadedRow(id int) []any {
	return []any{id, "02/01/2020", float64(10+id%90) + 0.5, "paid", fmt.Sprint("Customer ", id)}
}

var uploadedHeader = []any{"id", "day", "total", "status", "customer"}

func asCSV() []byte {
	text := fmt.Appendf(nil, "%v;%v;%v;%v;%v\r\n", uploadedHeader...)
	for id := range uploadedRows {
		text = fmt.Appendf(text, "%v;%v;%v;%v;%v\r\n", uploadedRow(id)...)
	}
	return text
}

func asWorkbook() []byte {
	book := excelize.NewFile()
	defer book.Close()
	rows := check(book.NewStreamWriter("Sheet1"))
	must(rows.SetRow("A1", uploadedHeader))
	for id := range uploadedRows {
		must(rows.SetRow(fmt.Sprint("A", id+2), uploadedRow(id)))
	}
	must(rows.Flush())
	return check(book.WriteToBuffer()).Bytes()
}

// uploading times a file from its upload to the end of its run.
func uploading(b *bench) {
	truth, _, _ := strings.Cut(reconciliation, "    copy:")
	config := truth + `    copy: {upload: {dates: dmy}, key: .id, updated_at: .day, fields: {total: .total, status: .status}}
    compare: {total: {as: money}}`
	for name, content := range map[string][]byte{"CSV": asCSV(), "a workbook": asWorkbook()} {
		figures := inRounds(func() []float64 {
			s := b.newSite(config)
			defer s.close()
			s.erp.list(uploadedRows, listedRecord)
			began := time.Now()
			s.apiWith("POST /reconciliations/orders/runs", "text/csv", content)
			s.await(func() bool { return s.count("runs WHERE state <> 'running'") == 1 })
			if s.count(fmt.Sprint("runs WHERE agreed = ", uploadedRows)) != 1 {
				panic("not all agree: " + s.api("GET /runs/1"))
			}
			return []float64{time.Since(began).Seconds(), s.memory("VmHWM")}
		})
		report(fmt.Sprint(uploadedRows, " rows, as ", name), "%.1f s; %.0f MB", figures[0], figures[1])
	}
}
