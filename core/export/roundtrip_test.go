package export

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/export/restore"
	"spinneret/core/export/warc"
	"spinneret/core/fetch"
	"spinneret/core/report"
	"spinneret/core/spider"
	"spinneret/core/store"
)

// varied has a URL for most of the ways in which a visit can end.
var varied = site{
	"/robots.txt":  {mediaType: "text/plain", body: "User-agent: *\nDisallow: /private"},
	"/sitemap.xml": {mediaType: "text/xml", body: "<urlset><url><loc>http://a.test/orphan</loc></url></urlset>"},
	"/": {header: fetch.Header{"content-encoding", "gzip", "content-length", "3", "etag", "e"}, body: `<title>Home</title><h1>Hi</h1><link rel=stylesheet href=s.css>
		<a href=a#none>a</a><a href=gone>gone</a><a href=private>no</a><a href=hop>hop</a><a href=loop>loop</a><a href=staff>staff</a><a href=hidden>direct</a>
		<a href=logout>out</a><a href=tls>tls</a><a href=http://b.test/>b</a><a href=http://b.test/gone>b</a><a href=empty>empty</a>`},
	"/s.css":         {mediaType: "text/css", body: "p{background:url(lost.png)}"},
	"/a":             {header: fetch.Header{"refresh", "5; url=/deep", "x-robots-tag", "noindex"}, body: "<title>Home</title>"},
	"/deep":          {mediaType: "text/html; charset=euc-kr", body: "<title>\xc7\xd1</title><a href=deeper>on</a>"},
	"/deeper":        {},
	"/orphan":        {body: "alone"},
	"/hop":           redirect("/hop2"),
	"/hop2":          redirect("/a#x"),
	"/loop":          redirect("/loop"),
	"/staff":         {status: 403},
	"/hidden":        {landed: home + "/landed", body: "<title>Landed</title>"},
	"/tls":           {fault: fetch.TLS},
	"/empty":         {status: 204},
	"http://b.test/": {header: fetch.Header{"content-length", "77"}},
}

// A description is all that a user can learn of a crawl.
type description struct {
	Summary  crawl.Summary
	Pages    []crawl.Page
	Problems []report.Problem
	Places   []crawl.Place
	Bodies   map[string]string
	Links    []string
}

func (c stored) describe() description {
	c.t.Helper()
	ctx, e := c.t.Context(), c.prepare(JSONL, Options{})
	table, err := e.Table(ctx, report.Query{})
	if err != nil {
		c.t.Fatal(err)
	}
	d := description{Summary: e.Summary, Pages: table.Rows, Bodies: map[string]string{}}
	d.Summary.ID, d.Summary.Size, d.Summary.Batches = "", 0, 0
	if d.Problems, err = e.Problems(ctx, report.ProblemQuery{}); err != nil {
		c.t.Fatal(err)
	}
	for _, n := range e.Nodes {
		if d.Places = append(d.Places, n.Place); hasBody(n) {
			data, _ := e.Body(ctx, n.Record)
			d.Bodies[n.URL] = string(data)
		}
	}
	d.Links = slices.Sorted(strings.Lines(string(c.export(CSV, Options{Table: Links}))))
	return d
}

func importFile(t *testing.T, file []byte) (stored, error) {
	c := stored{t, new(store.Memory), "imported"}
	archive, err := warc.NewReader(bytes.NewReader(file), nil)
	if err == nil {
		_, err = restore.Import(t.Context(), c.store, clock.Real{}, c.id, archive)
	}
	return c, err
}

func (c stored) roundTrip() stored {
	c.t.Helper()
	imported, err := importFile(c.t, c.export(WARC, Options{}))
	if err != nil {
		c.t.Fatal(err)
	}
	return imported
}

func expectSameCrawl(t *testing.T, original, imported stored) {
	t.Helper()
	expected := original.describe()
	expected.Summary.Imported = true
	want, got := reflect.ValueOf(expected), reflect.ValueOf(imported.describe())
	for i := range want.NumField() {
		if w, g := want.Field(i).Interface(), got.Field(i).Interface(); !reflect.DeepEqual(w, g) {
			t.Errorf("%s:\n got %.2000s\nwant %.2000s", want.Type().Field(i).Name, fmt.Sprintf("%+v", g), fmt.Sprintf("%+v", w))
		}
	}
}

func gunzip(t *testing.T, data []byte) []byte {
	t.Helper()
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestImportGivesTheCrawlThatWasExported(t *testing.T) {
	for _, options := range []string{
		"", `{"maxPages": 4}`, `{"depth": 1, "exclude": ["*.css"]}`,
		`{"external": true, "sitemaps": true, "extract": {"h": "h1"}, "headers": {"x-key": "k"}}`,
	} {
		c := varied.crawl(t, options)
		expectSameCrawl(t, c, c.roundTrip())
		expectSameCrawl(t, c, c.roundTrip().roundTrip())
	}
}

func TestImportedCrawlResumes(t *testing.T) {
	imported := varied.crawl(t, `{"maxPages": 4}`).roundTrip()
	got := varied.run(imported, spider.Task{ID: imported.id, Options: []byte(`{"maxPages": 100}`)}).describe().Summary
	if want := varied.crawl(t, "").describe().Summary; got.State != crawl.Done || !reflect.DeepEqual(got.Verdicts, want.Verdicts) {
		t.Errorf("got %+v, want %v", got, want.Verdicts)
	}
}

func TestWARCHoldsNoCredentialsAndNoStaleCoding(t *testing.T) {
	text := string(gunzip(t, varied.crawl(t, `{"headers": {"x-key": "SECRET"}, "auth": "me:SECRET"}`).export(WARC, Options{})))
	for _, unwanted := range []string{"SECRET", "bWU6U0VDUkVU", "content-encoding", "content-length: 3\r"} {
		if strings.Contains(text, unwanted) {
			t.Errorf("the WARC holds %q", unwanted)
		}
	}
	expectParts(t, text, "WARC/1.1\r\nWARC-Type: warcinfo\r\n", "HTTP/1.1 404 Not Found\r\n", "etag: e\r\n")
}

func expectRefusal(t *testing.T, file []byte, causes ...string) {
	t.Helper()
	c, err := importFile(t, file)
	if err == nil || !slices.ContainsFunc(causes, func(cause string) bool { return strings.Contains(err.Error(), cause) }) {
		t.Fatalf("%d bytes: got %v, want one of %q", len(file), err, causes)
	}
	if left, _ := c.store.Summaries(t.Context()); len(left) > 0 {
		t.Fatalf("%d bytes left half a crawl", len(file))
	}
}

func TestCutWARCIsRefused(t *testing.T) {
	packed := varied.crawl(t, "").export(WARC, Options{})
	plain := gunzip(t, packed)
	for _, file := range [][]byte{packed, plain} {
		for size := 20; size < len(file)-4; size += 97 {
			expectRefusal(t, file[:size], "cut short", "no response")
		}
	}
	// Only the manifest can tell a file that ends between two records.
	expectRefusal(t, plain[:bytes.LastIndex(plain, []byte("WARC/1.1"))], "cut short")
}

func TestLateFaultLeavesNoHalfCrawl(t *testing.T) {
	file := site{"/": {body: "<a href=gone></a>" + strings.Repeat("text ", 1<<20)}}.crawl(t, "").export(WARC, Options{})
	expectRefusal(t, file[:len(file)-20], "cut short")
}

func TestTamperedManifestIsRefused(t *testing.T) {
	plain := string(gunzip(t, varied.crawl(t, "").export(WARC, Options{})))
	for _, change := range [][3]string{
		{`"parent":-1`, `"parent":99`, "impossible"},
		{`"verdict":"ok"`, `"verdict":"no"`, "impossible"},
		{`"url":"http://a.test/s.css"`, `"url":"javascript:alert(1)"`, "not an http"},
		{`"concurrency":8`, `"concurrency":0`, "concurrency"},
		{"urn:spinneret:1:crawl", "urn:spinneret:2:crawl", "newer version"},
	} {
		expectRefusal(t, []byte(strings.Replace(plain, change[0], change[1], 1)), change[2])
	}
}

func TestJoinedWARCsImportAsOneCrawl(t *testing.T) {
	other := site{"/": redirect("/other"), "/other": {body: "<title>Other</title>"}}
	c, err := importFile(t, slices.Concat(shop.crawl(t, "").export(WARC, Options{}), other.crawl(t, "").export(WARC, Options{})))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := columns(t, c.export(CSV, Options{}), "url", "status"), []string{"/|200", "/b|200", "/gone|404", "/other|200"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
