package export

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"spinneret/core/crawl"
	"spinneret/core/report"
)

var shop = site{
	"/": {body: `<title>=HYPERLINK("x"), 한글</title><h1>One</h1><h1>Two</h1>
<a href=/b#none>to b</a>
<a href=/gone>@gone</a> <img src=http://b.test/i alt=Logo>`},
	"/b": {body: `<title>B</title><a href=/gone>again</a>`},
}

// columns returns the named columns of a CSV, with each row's cells joined by "|".
func columns(t *testing.T, data []byte, names ...string) (rows []string) {
	t.Helper()
	text, hasBOM := bytes.CutPrefix(data, []byte("\ufeff"))
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || !hasBOM || !bytes.HasSuffix(text, []byte("\r\n")) {
		t.Fatalf("not a CSV for Excel (%v): %q", err, data)
	}
	for _, record := range records[1:] {
		var cells []string
		for _, name := range names {
			cells = append(cells, strings.TrimPrefix(record[slices.Index(records[0], name)], home))
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	return rows
}

func TestCSVTables(t *testing.T) {
	c := shop.crawl(t, `{"extract": {"title": "h1", "=sum": "img@alt"}}`)
	for _, test := range []struct {
		options Options
		columns string
		want    []string
	}{
		{Options{}, "url depth status verdict title data.title '=sum", []string{
			"/|0|200|ok|'=HYPERLINK(\"x\"), 한글|One\nTwo|Logo", "/b|1|200|ok|B||", "/gone|1|404|broken|||",
		}},
		{Options{Query: &report.Query{Verdict: crawl.OK, Sort: report.ByURL, Descending: true}}, "url", []string{"/b", "/"}},
		{Options{Table: Fields}, "url title", []string{"/|One\nTwo", "/b|"}},
		{Options{Table: Links}, "source url text element line status verdict", []string{
			"/|/b#none|to b|a|2|200|ok", "/|/gone|'@gone|a|3|404|broken", "/|http://b.test/i|Logo|img|3|0|", "/b|/gone|again|a|1|404|broken",
		}},
		{Options{Table: Links, Query: &report.Query{Prefix: home + "/b"}}, "text", []string{"again"}},
		{Options{Table: Problems}, "kind url status source text line", []string{
			"broken|/gone|404|/|'@gone|3", "broken|/gone|404|/b|again|1", "missing-anchor|/b#none|200|/|to b|2",
		}},
		{Options{Table: Problems, Kind: report.MissingAnchor}, "url", []string{"/b#none"}},
		{Options{Table: Problems, Query: &report.Query{Verdict: crawl.Broken}}, "url source", []string{"/gone|/", "/gone|/b"}},
	} {
		if got := columns(t, c.export(CSV, test.options), strings.Fields(test.columns)...); !slices.Equal(got, test.want) {
			t.Errorf("%+v:\n got %q\nwant %q", test.options, got, test.want)
		}
	}
}

func lines[T any](t *testing.T, data []byte) (items []T) {
	t.Helper()
	for line := range bytes.Lines(data) {
		items = append(items, *new(T))
		if err := json.Unmarshal(line, &items[len(items)-1]); err != nil {
			t.Fatal(err)
		}
	}
	return items
}

func TestJSONLinesHoldWhatTheAPIGives(t *testing.T) {
	c := shop.crawl(t, `{"extract": {"heading": "h1"}}`)
	want := c.describe()
	if got := lines[crawl.Page](t, c.export(JSONL, Options{})); !reflect.DeepEqual(got, want.Pages) {
		t.Errorf("got %+v\nwant %+v", got, want.Pages)
	}
	if got := lines[report.Problem](t, c.export(JSONL, Options{Table: Problems})); !reflect.DeepEqual(got, want.Problems) {
		t.Errorf("got %+v\nwant %+v", got, want.Problems)
	}
	expectParts(t, string(c.export(JSONL, Options{Table: Fields})), `{"url":"http://a.test/","data":{"heading":["One","Two"]}}`+"\n")
	expectParts(t, string(c.export(JSONL, Options{Table: Links})), `"url":"http://a.test/gone","text":"@gone"`)
}

func TestCellIsNeverAFormula(t *testing.T) {
	for cell, want := range map[string]string{
		"=1": "'=1", "+1": "'+1", "-1+1": "'-1+1", "@A1": "'@A1", " =1": "' =1", "\u00a0=1": "'\u00a0=1", "＝1": "'＝1", "\n=1": "\"'\n=1\"", "\tx": "\"'\tx\"",
		"a=1": "a=1", "a;b": `"a;b"`, `a"b`: `"a""b"`, "\xff": "\ufffd", "": "",
	} {
		var out strings.Builder
		csv := newSheet(&out)
		if err := csv.row(cell); err != nil || csv.out.Flush() != nil || out.String() != "\ufeff"+want+"\r\n" {
			t.Errorf("%q became %q", cell, out.String())
		}
	}
}

func TestFieldTooLongForExcelGoesOnInFurtherColumns(t *testing.T) {
	long := strings.Repeat("가😀", 22_000)
	data := site{"/": {body: fmt.Sprintf("<p>%s<a href=b></a>", long)}, "/b": {}}.crawl(t, `{"extract": {"p": "p"}}`).export(CSV, Options{Table: Fields})
	rows := columns(t, data, "p", "p (2)", "p (3)")
	if strings.ReplaceAll(rows[0], "|", "") != long || rows[1] != "||" {
		t.Error("the value changed")
	}
	for cell := range strings.SplitSeq(rows[0], "|") {
		if n := len(utf16.Encode([]rune(cell))); n > 32_767 {
			t.Errorf("a cell has %d units", n)
		}
	}
}
