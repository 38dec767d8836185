package seeds

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const a, b = "https://a.test/one", "https://b.test/two"

// expand writes out A and B, which stand for the two URLs.
func expand(file string) string { return strings.NewReplacer("$A", a, "$B", b).Replace(file) }

func TestEveryWayOfSavingAListGivesTheSameURLs(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(expand("Name\tURL\r\nx\t$A\r\ny\t$B\r\n"))
	for name, file := range map[string]string{
		"plain":                   "$A\n$B",
		"BOM and CRLF":            "\uFEFF$A\r\n$B\r\n",
		"CR":                      "$A\r$B\r",
		"UTF-16":                  utf16,
		"Windows-1252":            "name,url\ncaf\xe9,$A\nx,$B",
		"comments and blanks":     "# sites, to crawl\n\n  $A  # home\n\t\n// later\n\t$B\n",
		"duplicates":              "$A\n$B\n$A#top\nHTTPS://A.test:443/one",
		"code fence":              "```text\n$A\n$B\n```",
		"bullets":                 "- $A\n2. $B",
		"one line":                "$A $B",
		"one line with commas":    "$A, $B",
		"commas and no spaces":    "$A,$B",
		"trailing commas":         "$A,\n$B,\n",
		"header":                  "URL\n$A\n$B",
		"quoted":                  "\"url\"\n\"$A\"\n\"$B\"",
		"title":                   "Our sites, March\n\n$A\n$B",
		"title and header":        "Crawl of https://c.test,,\nexport.csv,,\n,,\nid,Address,n\n1,$A,2\n,,\n2,$B,3",
		"semicolons":              "sep=;\nname;url;share\nx, y;$A;1,5\nz;$B;2,5",
		"pipes":                   "url|name\n$A|x\n$B|y",
		"foreign header":          "이름,주소\n가,$A\n나,$B",
		"no header, second":       "x,$A\ny,$B",
		"no header, labels":       "$A,Home\n$B,About us",
		"no header, tabs":         "$A\t1\n$B\t2",
		"another column of URLs":  "referrer,url\nhttps://c.test/,$A\nhttps://d.test/,$B",
		"emails and numbers":      "owner,score,page\nme@c.test,1.5,$A\nyou@c.test,2.5,$B",
		"cell over two lines":     "note,url\n\"one\ntwo, three\",$A\n5\" disk,$B",
		"empty cell":              "name,url\nx,$A\nnone,\ny,$B",
		"repeated header":         "name,url\nx,$A\nname,url\ny,$B",
		"numbered header":         "#,url\n1,$A\n2,$B",
		"line added without rest": "name,url\nx,$A\n$B",
	} {
		if got, err := Parse([]byte(expand(file))); err != nil || !slices.Equal(got, []string{a, b}) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestURLsStayAsWritten(t *testing.T) {
	for file, want := range map[string][]string{
		"example.com/docs\nlocalhost:3000":              {"example.com/docs", "localhost:3000"},
		"a.test, b.test":                                {"a.test", "b.test"},
		"rank,domain\n1,a.test\n2,b.test":               {"a.test", "b.test"},
		"http://me:secret@a.test/":                      {"http://me:secret@a.test/"},
		"http://a.test/x,y":                             {"http://a.test/x,y"},
		"http://a.test/x,y\nhttp://a.test/z":            {"http://a.test/x,y", "http://a.test/z"},
		"http://a.test/?i=1,2\nhttp://a.test/?i=3,4":    {"http://a.test/?i=1,2", "http://a.test/?i=3,4"},
		"http://a.test/x;s=1\nhttp://a.test/y;s=2":      {"http://a.test/x;s=1", "http://a.test/y;s=2"},
		"url\nhttp://a.test/x,y\nhttp://a.test/z,w":     {"http://a.test/x,y", "http://a.test/z,w"},
		"n,url\n1,\"http://a.test/x,y\"\n2,b.test/z,w":  {"http://a.test/x,y", "b.test/z,w"},
		"http://a.test/my report.pdf\nhttp://a.test/거미": {"http://a.test/my report.pdf", "http://a.test/거미"},
	} {
		if got, err := Parse([]byte(file)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v", file, got, err)
		}
	}
}

func TestErrorsNameTheLineAndCause(t *testing.T) {
	for file, want := range map[string]string{
		"":                              "has no URL",
		"url,name\n# none yet":          "has no URL",
		"not a url":                     `line 1: "not a url"`,
		"$A\r\n\r\nnot a url\r\n$B":     `line 3: "not a url"`,
		"htps://a.test\n$B":             "line 1: \"htps://a.test\" is not a web address: only http",
		"javascript:void(0)\n$B":        "line 1",
		"name,url\nx,$A\ny,tbd":         `line 3: "tbd"`,
		"$A\nhttp://me:secret@a.test:x": `line 2: "http://me@a.test:x"`,
		"url,name\n$A,\"open\n$B,y":     "line 2 has a quoted cell",
		"url,name\n$A,x,y":              "line 2 has more cells",
		"$A,1\n$B,2":                    "line 1: \"" + a + ",1\" could be one URL or several columns",
		"PK\x03\x04\x00\x00":            "not a text file",
	} {
		if got, err := Parse([]byte(expand(file))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v; want an error with %q", file, got, err, want)
		}
	}
}
