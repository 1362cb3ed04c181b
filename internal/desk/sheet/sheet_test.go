package sheet

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

var wanted = Wanted{Columns: []Column{{Name: "pedido", Kind: Key}, {Name: "fecha", Kind: Date}, {Name: "importe", Kind: Number}, {Name: "cliente"}}}

const (
	clean = "pedido,fecha,importe,cliente\n00123,2026-12-31,1234.56,Muñoz\n124,2027-01-02 15:04:00,-1.234,\"A, \"\"B\"\"\"\n"
	want  = `[00123 2026-12-31 1234.56 Muñoz][124 2027-01-02 15:04:00 -1.234 A, "B"]`
)

func read(content string, wanted Wanted) string {
	table, _, why := Read([]byte(content), wanted)
	if why != nil {
		return why.Error()
	}
	var text strings.Builder
	for _, row := range table.Rows {
		fmt.Fprint(&text, row.Cells[:4])
	}
	return text.String()
}

func TestAFileAsOfficesSaveIt(t *testing.T) {
	t.Parallel()
	spanish := "Ventas de diciembre\n\n;;;\n PEDIDO ;Fecha;Importe;Cliente;\n00123;31/12/2026;1.234,56;Muñoz;\n;;;\nPedido;Fecha;Importe;Cliente\n" +
		"124;02/01/27 15:04;1,234-;\"A, \"\"B\"\"\"\nTotal ventas:;;1.233,33;\nPágina 1 de 1\n"
	windows, _ := charmap.Windows1252.NewEncoder().String(strings.Repeat("title ", 400) + "\r\n" + strings.ReplaceAll(spanish, "\n", "\r\n"))
	unicodeText, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(spanish, ";", "\t"))
	for name, content := range map[string]string{
		"clean":                            clean,
		"with a mark":                      "\xef\xbb\xbf" + clean,
		"ruled off":                        strings.ReplaceAll(clean, "A, ", "A,\u00a0") + "\n-----\n",
		"old Mac":                          strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-8 whose first accent is late": strings.Repeat("title ", 400) + "\n" + clean,
		"Spanish":                          spanish,
		"Windows-1252":                     windows,
		"UTF-16":                           unicodeText,
		"American": "sep=|\nPedido|Fecha|Importe|Cliente\n=\"00123\"|12/31/2026|$1,234.56|Muñoz\n" +
			"'124|1/2/2027 3:04 PM|(1.234)|\"A, \"\"B\"\"\"\n",
		"in words": "pedido, fecha, importe, cliente\n00123, 31 de diciembre de 2026, \"1\u00a0234,56\", Muñoz\n" +
			"124, \"Jan 2, 2027 15:04\", \"\u22121,234\", \"A, \"\"B\"\"\"",
	} {
		if got := read(content, wanted); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestWhatIsAmbiguousOrWrongIsNamed(t *testing.T) {
	t.Parallel()
	const header = "pedido;fecha;importe;cliente\n"
	for content, want := range map[string]string{
		header + "1;2027-01-01;1.234;a":                                         "number_ambiguous cell=C2 value=1.234",
		header + "1;;1,5;a\n2;;2.5;a\n\n3;;1.234;a":                             "number_ambiguous cell=C5",
		header + "1;03/04/2027;1;a":                                             "date_ambiguous cell=B2 value=03/04/2027",
		header + "1;13/04/2027;1;\"a\nb\"\n2;04/13/2027;1;\n3;3/4/27;1":         "date_ambiguous cell=B4",
		header + "1;31/02/2027;1;a":                                             "cell_not_date cell=B2",
		header + "1;;12,34,5;a":                                                 "cell_not_number cell=C2",
		header + "1;;#REF!;a":                                                   "cell_not_number cell=C2",
		header + "1;;1;\"El Faro\" S.L.\n2;;1;a\n":                              "quote_unclosed row=2",
		header + "1;;1;a\n2;;1;\"El Faro\n3;;1;a\n":                             "quote_unclosed row=3",
		header + "Total diciembre 2026;;1;\nTOTAL (1 pedido);;1;\nTotal: 1;;1;": "file_has_no_rows",
		header + "5,8E+12;;1;a":                                                 "key_rounded cell=A2",
		"pedido,fecha,importe,cliente\n1,,12,50,a":                              "row_too_long row=2",
		"pedido;fecha;total;cliente\n1;;1;a":                                    "column_missing column=importe columns=pedido, fecha, total, cliente",
		"pedido;fecha;importe;Importe;cliente\n1;;1;2;a":                        "column_twice column=importe",
		header:                     "file_has_no_rows",
		"":                         "file_has_no_rows",
		"\xd0\xcf\x11\xe0\x00\x00": "file_unreadable",
		"PK\x03\x04 broken":        "file_unreadable",
	} {
		if got := read(content, wanted); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
	settled := wanted
	settled.Decimal, settled.Dates = ",", "mdy"
	if got := read(header+"1;03/04/2027;1.234 usd;a", settled); got != "[1 2027-03-04 1234 USD a]" {
		t.Errorf("with the config's word: %s", got)
	}
}

func TestAWorkbook(t *testing.T) {
	t.Parallel()
	book := excelize.NewFile()
	_, _ = book.NewSheet("Ventas")
	for cell, row := range map[string][]any{
		"A1": {"Ventas"}, "A3": {"Pedido", "Fecha", "Importe", "Cliente"},
		"A4": {123, time.Date(2026, 12, 31, 0, 0, 0, 0, time.UTC), 1234.5600000000002, "Muñoz"},
		"A5": {124, time.Date(2027, 1, 2, 15, 4, 0, 0, time.UTC), -1.234, `A, "B"`}, "A6": {"TOTAL", nil, 1233.326},
	} {
		if err := book.SetSheetRow("Ventas", cell, &row); err != nil {
			t.Fatal(err)
		}
	}
	zeros, _ := book.NewStyle(&excelize.Style{CustomNumFmt: new("00000")})
	rounded, _ := book.NewStyle(&excelize.Style{NumFmt: 3})
	_ = book.SetCellStyle("Ventas", "A4", "A4", zeros)
	_ = book.SetCellStyle("Ventas", "C4", "C5", rounded)
	saved, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	if got := read(saved.String(), wanted); got != want {
		t.Errorf("got %s", got)
	}
}

func TestANumberThatIsShownAsACodeIsReadAsShown(t *testing.T) {
	t.Parallel()
	for format, id := range map[string]string{`00-0000`: "00-4410", `00\-00`: "44-10", `000"/"000`: "004/410", `#,##0.00`: "4410", `dd-mm-yy`: "4410"} {
		book := excelize.NewFile()
		style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		_, _ = book.NewStyle(&excelize.Style{CustomNumFmt: new("00000")}) // so that what is shown is read
		_ = book.SetSheetRow("Sheet1", "A1", &[]string{"Pedido", "Fecha", "Importe", "Cliente"})
		_ = book.SetSheetRow("Sheet1", "A2", &[]any{4410, "2027-01-02", 5, "a"})
		_ = book.SetCellStyle("Sheet1", "A2", "A2", style)
		saved, err := book.WriteToBuffer()
		if err != nil {
			t.Fatal(err)
		}
		if got := read(saved.String(), wanted); !strings.HasPrefix(got, "["+id+" ") {
			t.Errorf("%s: got %s, want the id %s", format, got, id)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clean)
	f.Add("sep=;\nx\npedido;fecha;importe;cliente\n=\"1\";46000,5;(1'234.5 €);\"\nTOTAL")
	f.Fuzz(func(t *testing.T, content string) {
		table, _, why := Read([]byte(content), wanted)
		if why != nil {
			return
		}
		for _, row := range table.Rows {
			if len(row.Cells) < len(table.Columns) {
				t.Fatalf("row %d is shorter than the header", row.Number)
			}
		}
	})
}
