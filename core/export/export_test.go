package export

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"spinneret/core/fetch"
	"spinneret/core/report"
	"spinneret/core/sitemap"
	"spinneret/core/store"
)

func expectNames(t *testing.T, files map[string]string, want ...string) {
	t.Helper()
	slices.Sort(want)
	if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, want) {
		t.Errorf("got the files %q, want %q", got, want)
	}
}

var linked = site{
	"/": {body: `<link rel=stylesheet href="/css/site?v=1" integrity="sha256-old"><script src="https://cdn.test/a.js" integrity="sha256-kept"></script>
		<script src="//cdn.test/b.js"></script><a href="/docs/a#x">a</a> <a href="/old#lost">old</a> <a href="/older#kept">older</a>
		<a href="gone#y">gone</a> <a href="#">top</a> <a href="/#z">self</a> <a href="/loop">loop</a> <a href="mailto:a@a.test">mail</a>`},
	"/css/site?v=1": {mediaType: "text/css", body: `p { background: url(/dot) }`},
	"/dot":          {mediaType: "image/png", body: "\x89PNG"},
	"/docs/a":       {body: `<base href="/"><a href="">home</a><a href="100%25%23">odd</a><img src=dot>`},
	"/100%25%23":    {body: "odd"},
	"/old":          redirect("/docs/a#new"),
	"/older":        redirect("/docs/a"),
	"/loop":         redirect("/loop"),
}

func TestCopyLinksItsFilesAndSendsTheRestToTheWeb(t *testing.T) {
	files := unzip(t, linked.crawl(t, "").export(ZIP, Options{}))
	expectNames(t, files, "a.test/index.html", "a.test/css/site@v=1.css", "a.test/dot.png", "a.test/docs/a.html", "a.test/100%#.html")
	expectParts(t, files["a.test/index.html"],
		`<link rel=stylesheet href="css/site@v=1.css">`, `src="https://cdn.test/a.js" integrity="sha256-kept"`, `src="http://cdn.test/b.js"`,
		`"docs/a.html#x"`, `"docs/a.html#new"`, `"docs/a.html#kept"`, `"http://a.test/gone#y"`, `"#">top`, `"#z">self`, `"http://a.test/loop"`, `"mailto:a@a.test"`)
	expectParts(t, files["a.test/css/site@v=1.css"], `url("../dot.png")`)
	expectParts(t, files["a.test/docs/a.html"], `"../index.html"`, `"../100%25%23.html"`, `"../dot.png"`)
	if files["a.test/dot.png"] != "\x89PNG" {
		t.Errorf("the image changed: %q", files["a.test/dot.png"])
	}
}

func TestFilteredCopyKeepsTheAssetsOfItsPages(t *testing.T) {
	files := unzip(t, linked.crawl(t, "").export(ZIP, Options{Query: &report.Query{Text: "docs"}}))
	expectNames(t, files, "a.test/docs/a.html", "a.test/dot.png")
	expectParts(t, files["a.test/docs/a.html"], `"http://a.test/">home`)
}

// largest notes the largest read of bodies.
type largest struct {
	store.Store
	size int
}

func (l *largest) Bodies(ctx context.Context, id string, seq, offset, size int) ([]byte, error) {
	l.size = max(l.size, size)
	return l.Store.Bodies(ctx, id, seq, offset, size)
}

func TestLargeFileIsNeverWholeInMemory(t *testing.T) {
	film := strings.Repeat("0123456789", fetch.MemoryLimit/4)
	c := site{"/": {body: "<a href=film>"}, "/film": {mediaType: "video/mp4", body: film}}.crawl(t, "")
	reads := &largest{Store: c.store}
	c.store = reads
	if unzip(t, c.export(ZIP, Options{}))["a.test/film.mp4"] != film {
		t.Error("the film changed")
	}
	if reads.size > fetch.MemoryLimit {
		t.Errorf("%d bytes were read at once", reads.size)
	}
	expectSameCrawl(t, c, c.roundTrip())
}

func TestArchivePasses65535Files(t *testing.T) {
	var out strings.Builder
	zip := newArchive(&out)
	for i := range 66_000 {
		if err := zip.add(fmt.Sprint(i), time.Time{}, true, held("x")); err != nil {
			t.Fatal(err)
		}
	}
	if err := zip.Close(); err != nil {
		t.Fatal(err)
	}
	const zip64End = "PK\x06\x06"
	if n := len(unzip(t, []byte(out.String()))); n != 66_000 || !strings.Contains(out.String()[out.Len()-100:], zip64End) {
		t.Errorf("got %d files, or no ZIP64 directory", n)
	}
}

func TestMarkdownHasTheMainContentAndLinksWithinItself(t *testing.T) {
	files := unzip(t, site{
		"/": {body: `<title>Say "hi"</title><nav>MENU</nav><p>BESIDE<main><h1>Hi<a class=headerlink href=#hi>¶</a></h1>
			<a href=/docs/b.htm#x>b</a> <a href=/deep>deep</a> <a href=/gone>gone</a> <img src=/dot alt=Dot><script>CODE</script>
			<p>2<sup>48</sup> <a href="javascript:CODE">press</a>
			<pre><code class=language-go>a &lt; b</code></pre><table><tr><th>A<th>B<tr><td>1<td>2</table></main>`},
		"/docs/b.htm": {mediaType: "text/html; charset=latin1", body: "<header>BANNER</header><ul class=menu><li><a href=/>MENU</a></ul><p class=menu>Soup</p><section><header>Caf\xe9</header></section><a href=..>up</a><footer>FOOT</footer>"},
		"/deep":       {body: "<script>CODE</script>" + strings.Repeat("<div>", 600) + "bottom"},
		"/dot":        {mediaType: "image/png"},
	}.crawl(t, "").export(Markdown, Options{}))
	expectNames(t, files, "a.test/index.md", "a.test/docs/b.md", "a.test/deep.md")
	expectParts(t, files["a.test/index.md"], "---\ntitle: \"Say \\\"hi\\\"\"\nurl: \"http://a.test/\"\n---\n\n# Hi\n",
		"[b](docs/b.md#x)", "[gone](http://a.test/gone)", "![Dot](http://a.test/dot)", "```go\na < b\n```", "| 1 | 2 |", "2<sup>48</sup> press")
	expectParts(t, files["a.test/docs/b.md"], "Café", "Soup", "[up](../index.md)")
	expectParts(t, files["a.test/deep.md"], "bottom")
	for name, text := range files {
		for _, clutter := range []string{"MENU", "BESIDE", "CODE", "BANNER", "FOOT"} {
			if strings.Contains(text, clutter) {
				t.Errorf("%s holds %s", name, clutter)
			}
		}
	}
}

var indexed = site{
	"/": {header: fetch.Header{"last-modified", "Wed, 21 Oct 2015 07:28:00 GMT"}, body: `<a href="/q?a=1&amp;b=2"></a><a href=/staged></a><a href=/copy></a>
		<a href=/meta></a><a href=/header></a><a href=/old></a><a href=/gone></a><a href=/file></a><a href=http://b.test/></a><object data=http://b.test/frame></object>`},
	"/q?a=1&b=2":          {body: `<link rel=canonical href="">`},
	"/staged":             {body: `<link rel=canonical href="https://live.test/staged">`},
	"/copy":               {body: `<link rel=canonical href="/">`},
	"/meta":               {body: `<meta name=robots content=noindex>`},
	"/header":             {header: fetch.Header{"x-robots-tag", "noindex"}},
	"/old":                redirect("/"),
	"/file":               {mediaType: "application/pdf"},
	"http://b.test/":      {},
	"http://b.test/frame": {},
}

func TestSitemapListsOnlyIndexablePagesInScope(t *testing.T) {
	data := indexed.crawl(t, `{"external": true, "externalAssets": true}`).export(Sitemap, Options{})
	parsed, err := sitemap.Parse(data)
	if want := []string{home + "/", home + "/q?a=1&b=2", home + "/staged"}; err != nil || !slices.Equal(parsed.Pages, want) {
		t.Errorf("got %q, %v", parsed.Pages, err)
	}
	expectParts(t, string(data), "a=1&amp;b=2", "<lastmod>2015-10-21T07:28:00Z</lastmod>")
}

func TestSitemapPastEitherLimitIsSplitUnderAnIndex(t *testing.T) {
	c := indexed.crawl(t, "")
	for _, most := range []limits{{2, 1 << 20}, {50, 250}} {
		e := c.prepare(Sitemap, Options{})
		if err := e.planSitemap(t.Context(), most); err != nil || e.Type != zipType {
			t.Fatalf("got %+v, %v", e.Label, err)
		}
		files, pages := unzip(t, c.stream(e)), 0
		index, _ := sitemap.Parse([]byte(files["sitemap.xml"]))
		for _, url := range index.Sitemaps {
			file := files[strings.TrimPrefix(url, home+"/")]
			part, err := sitemap.Parse([]byte(file))
			if pages += len(part.Pages); err != nil || len(part.Pages) > most.urls || len(file) > most.bytes {
				t.Errorf("%s breaks %v: %v\n%s", url, most, err, file)
			}
		}
		if len(index.Sitemaps) != 2 || pages != 3 {
			t.Errorf("got %d pages in %q", pages, index.Sitemaps)
		}
	}
}

func TestBadRequestIsRefusedByName(t *testing.T) {
	c := linked.crawl(t, "")
	for text, name := range map[string]string{
		`"format": "pdf"`:                                      `"pdf"`,
		`"format": "csv", "tabel": "links"`:                    `"tabel"`,
		`"format": "csv", "table": "cats"`:                     `"cats"`,
		`"format": "zip", "table": "links"`:                    "option table",
		`"format": "csv", "table": "fields"`:                   "no fields",
		`"format": "csv", "kind": "broken"`:                    "option kind",
		`"format": "csv", "table": "problems", "kind": "rude"`: `"rude"`,
		`"format": "csv", "query": {"verdikt": "ok"}`:          `"verdikt"`,
		`"format": "warc", "query": {"text": "a"}`:             "option query",
		`"format": "csv", "id": "nothing"`:                     "no such stored crawl",
	} {
		var request Request
		err := json.Unmarshal([]byte(`{"id": "c", `+text+`}`), &request)
		if err == nil {
			_, err = Prepare(t.Context(), c.store, request, func(Progress) {})
		}
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v, want an error with %s", text, err, name)
		}
	}
}

func TestEveryExportCountsToItsEndAndStopsWhenCancelled(t *testing.T) {
	c := linked.crawl(t, "")
	for _, format := range []Format{CSV, JSONL, ZIP, WARC, Markdown, Sitemap} {
		run := func(ctx context.Context, progress func(Progress)) error {
			e, err := Prepare(ctx, c.store, Request{ID: c.id, Format: format}, progress)
			if err != nil {
				return err
			}
			return e.Stream(ctx, io.Discard)
		}
		var last Progress
		if err := run(t.Context(), func(p Progress) { last = p }); err != nil || last.Done == 0 || last.Done != last.Total {
			t.Errorf("%s ended at %+v: %v", format, last, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		if err := run(ctx, func(Progress) { cancel() }); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v after a cancel", format, err)
		}
		cancel()
	}
}

func TestExportOfADeletedCrawlFailsAndSaysSo(t *testing.T) {
	c := linked.crawl(t, "")
	e := c.prepare(ZIP, Options{})
	if err := errors.Join(c.store.Remove(t.Context(), c.id), e.Stream(t.Context(), io.Discard)); err == nil || !strings.Contains(err.Error(), "deleted") {
		t.Errorf("got %v", err)
	}
}
