package sheet

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const heading = "pedido;fecha;importe;cliente\n"

func TestWhatHasOneMeaningIsReadWithNoQuestion(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		"7.0;;- €;a\n8;;$(10.00);b\n9.0;;€ -;c":                  "[7  0 EUR a][8  -10.00 b][9  0 EUR c]",
		"7.0;;1;a\n7.1;;1;b":                                     "[7.0  1 a][7.1  1 b]",
		"2.001;;1;a\n2.15;;1;b":                                  "[2.001  1 a][2.15  1 b]",
		"1;14/12/2026 0:00;1;a\n2;15/12/2026 0:00;1;b":           "[1 2026-12-14 1 a][2 2026-12-15 1 b]",
		"1;14/12/2026 0:00;1;a\n2;15/12/2026 9:30;1;b":           "[1 2026-12-14 00:00:00 1 a][2 2026-12-15 09:30:00 1 b]",
		"1;;30,00;a\n1;;;a\n2;;5,00;b\n1;;;\n2;;5,00;b\n3;;;c\n": "[1  30.00 a][2  5.00 b][2  5.00 b][3   c]",
	} {
		if got := read(heading+content, wanted); got != want {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
	ledger := Wanted{Columns: []Column{{Name: "pedido", Kind: Key}, {"debe", Number, true}, {"haber", Number, true}}}
	if got := read("pedido;debe;haber;x\n1;-;1.300;\n2;1300,00;-;\n3;-;-;", ledger); got != "[1  1300 ][2 1300.00  ][3 0 0 ]" {
		t.Errorf("a ledger: got %s", got)
	}
	if got := read("<html><body><table><tr><td>pedido</td></tr></table>", wanted); got != "file_is_page" {
		t.Errorf("a page: got %s", got)
	}
}

func workbook(t *testing.T, hidden string, sheets ...string) string {
	t.Helper()
	book := excelize.NewFile()
	for _, sheet := range sheets {
		name, text, _ := strings.Cut(sheet, ":")
		_, _ = book.NewSheet(name)
		for i, line := range strings.Split(text, "\n") {
			if err := book.SetSheetRow(name, fmt.Sprint("A", i+1), new(strings.Split(line, ";"))); err != nil {
				t.Fatal(err)
			}
		}
	}
	_ = book.SetSheetVisible(hidden, false)
	saved, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return saved.String()
}

func TestAllVisibleSheetsWithTheColumnsAreRead(t *testing.T) {
	t.Parallel()
	content := workbook(t, "Old", "Old:"+heading+"1;;9;z", "Web:"+heading+"1;03/12/2026;1;a", "Notes:importe\n5", "Till:cliente;importe;pedido;fecha\nb;2;2;20/12/2026")
	if got := read(content, wanted); got != "[1 2026-12-03 1 a][2 2026-12-20 2 b]" {
		t.Errorf("got %s", got)
	}
	if table, _, _ := Read([]byte(content), wanted); fmt.Sprint(table.Sheets) != "[Web Till]" {
		t.Errorf("the sheets are %v", table.Sheets)
	}
	if got := read(workbook(t, "", "Web:"+heading+"1;;1;a", "Till:cliente;importe;pedido;fecha\nb;x;2"), wanted); !strings.Contains(got, "cell=Till!B2") {
		t.Errorf("a bad cell: %s", got)
	}
}

func TestWhatIsOpenIsAskedAndItsAnswerSettlesIt(t *testing.T) {
	t.Parallel()
	copied := workbook(t, "", "Draft:"+heading+"1;;1;a", "Final:"+heading+"1;;2;a")
	for _, c := range []struct{ content, question, answer, want string }{
		{heading + "1;;1.234;a", "decimal [, .]", ",", "[1  1234 a]"},
		{heading + "1;03/04/2027;1;a", "dates [dmy mdy]", "mdy", "[1 2027-03-04 1 a]"},
		{heading + "2.001;;1;a\n999;;1;b", "keys [number text]", "number", "[2001  1 a][999  1 b]"},
		{heading + "2\u00a0001;;1;a", "keys [number text]", "number", "[2001  1 a]"},
		{heading + "2.001;;1;a", "keys [number text]", "text", "[2.001  1 a]"},
		{"Ventas\npedido;fecha;total;cliente;iva\n1;;1,5;a\npedido;fecha;total;cliente;iva", "column:importe [total iva]", "total", "[1  1.5 a]"},
		{"pedido;importe;Importe;cliente;fecha\n1;x;2,5;a", "column:importe [importe importe (2)]", "importe (2)", "[1 x 2.5 a]"},
		{copied, "sheet [Draft Final *]", "Final", "[1  2 a]"},
		{copied, "sheet [Draft Final *]", AllSheets, "[1  1 a][1  2 a]"},
	} {
		_, asked, why := Read([]byte(c.content), wanted)
		if why == nil || len(asked) != 1 || fmt.Sprint(asked[0].Topic, " ", asked[0].Choices) != c.question {
			t.Errorf("asked %v (%v), want %s", asked, why, c.question)
			continue
		}
		settled := wanted
		settled.Answers = map[string]string{asked[0].Topic: c.answer}
		if got := read(c.content, settled); got != c.want {
			t.Errorf("%s with %s: got %s, want %s", c.question, c.answer, got, c.want)
		}
	}
}

func TestAFilesOwnCellsOutweighAnEarlierAnswer(t *testing.T) {
	t.Parallel()
	settled := wanted
	settled.Answers = map[string]string{AskDecimal: ",", AskDates: "dmy"}
	if got := read(heading+"1;03/04/2027;1.234;a\n2;03/14/2027;2.5;b", settled); got != "[1 2027-03-04 1.234 a][2 2027-03-14 2.5 b]" {
		t.Errorf("got %s", got)
	}
}

func TestASheetThatLacksOneColumnIsNotPassedOverInSilence(t *testing.T) {
	t.Parallel()
	content, settled := workbook(t, "", "Sept:"+heading+"1;;1;a", "Oct:pedido;fecha;Importe (€);cliente\n2;;2;b"), wanted
	if got := read(content, settled); !strings.HasPrefix(got, "sheet_unclear") {
		t.Errorf("unasked: got %s", got)
	}
	for _, answer := range []string{"read", "importe (€)"} {
		_, asked, _ := Read([]byte(content), settled)
		settled.Answers = Answered(settled.Answers, asked, func(string) string { return answer })
	}
	if got := read(content, settled); got != "[1  1 a][2  2 b]" {
		t.Errorf("answered: got %s", got)
	}
}

func TestARenamedDateColumnIsOfferedAndAnAnswerStaysWithItsSeparator(t *testing.T) {
	t.Parallel()
	settled := Wanted{Columns: []Column{{Name: "pedido", Kind: Key}, {"fecha", Date, true}, {Name: "importe", Kind: Number}}}
	const american = "pedido,sold,importe,cliente\n1,10/12/2026,2.5,a"
	for _, answer := range []string{"sold", "mdy"} {
		_, asked, _ := Read([]byte(american), settled)
		settled.Answers = Answered(settled.Answers, asked, func(string) string { return answer })
	}
	if got := read(american, settled); got != "[1 2026-10-12 2.5 a]" {
		t.Errorf("got %s", got)
	}
	if got := read("pedido;fecha;importe\n1;10/12/2026;2,5", settled); !strings.HasPrefix(got, "date_ambiguous") {
		t.Errorf("another kind of file: got %s", got)
	}
}
