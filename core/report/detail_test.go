package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"spinneret/core/crawl"
	"spinneret/core/spider/spidertest"
)

func route(stops []Stop) string {
	var urls []string
	for _, stop := range stops {
		urls = append(urls, spidertest.Short(stop.URL))
	}
	return strings.Join(urls, " ")
}

func TestDetail(t *testing.T) {
	s := site{
		"/": links("/a", "/old", "/p"), "/a": links("/b"), "/b": links("/end"), "/old": "301\nlocation: /mid", "/mid": "302\nlocation: /new",
		"/new": "200\nx-tag: one\n\n" + links("/end"), "/end": "end", "/p": "302\nlocation: /q", "/q": "302\nlocation: /p",
		"/sitemap.xml": sitemapOf("/b", "/end", "/alone"), "/alone": "alone",
	}
	for _, options := range []string{"", `{"sitemaps": true}`} {
		r := New(s.Crawl(t, options), nil)
		detail := func(url string) Detail { return spidertest.Must(r.Detail(t.Context(), url)) }
		got := []string{route(detail("/end").Path), route(detail("/old").Chain), route(detail("/p").Chain), route(detail("/a").Chain)}
		if want := []string{"/ /old /mid /new /end", "/old /mid /new", "/p /q /p", ""}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q", options, got)
		}
		if d := detail("/new"); d.Headers[0] != (Header{"x-tag", "one"}) || d.Timing == nil || !d.Stored || d.Page.Status != 200 {
			t.Errorf("got %+v", d)
		}
		if options != "" && len(detail("/alone").Path) > 0 {
			t.Error("no click leads to a page that only the sitemap lists")
		}
	}
}

func TestALongClickPathKeepsItsEnds(t *testing.T) {
	s := site{"/": links("/1")}
	for i := 1; i < 70; i++ {
		s[fmt.Sprint("/", i)] = links(fmt.Sprint("/", i+1))
	}
	d := spidertest.Must(New(s.Crawl(t, ""), nil).Detail(t.Context(), "/70"))
	if got := route(d.Path); d.Skipped != 21 || !strings.HasPrefix(got, "/ /22 ") || !strings.HasSuffix(got, " /70") {
		t.Errorf("got %s, less %d", got, d.Skipped)
	}
}

func TestLinks(t *testing.T) {
	r := New(site{
		"/": "<a href=/t>To</a>\n<a href=#top>self</a><a href=/old>Old</a>\n<img src=https://b.test/i alt=Far>", "/old": "301\nlocation: /t", "/t": links("/t"),
	}.Crawl(t, ""), nil)
	in := spidertest.Must(r.LinksIn(t.Context(), LinkQuery{URL: "/t"}))
	if want := []Link{{Source{home + "/", "To", "a", 1, 0}, crawl.OK, 200}, {Source{home + "/old", "", "header", 0, 0}, crawl.Redirect, 301}}; !slices.Equal(in.Rows, want) {
		t.Errorf("in: got %v", in)
	}
	out := spidertest.Must(r.LinksOut(t.Context(), LinkQuery{Window{Offset: 2}, "/"}))
	if want := []Link{{Source: Source{"https://b.test/i", "Far", "img", 3, 0}}}; out.Total != 3 || !slices.Equal(out.Rows, want) {
		t.Errorf("out: got %v", out)
	}
}

func TestUncheckedAgreesWithTheSummary(t *testing.T) {
	s := site{"/": links("/a", "/out", "https://b.test/1") + "<img src=https://b.test/i>", "/a": links("/deep"), "/out": "302\nlocation: https://c.test/"}
	for options, want := range map[string]int{`{"depth": 1}`: 3, `{"maxPages": 1}`: 2, `{"maxPages": 1, "externalAssets": true}`: 1, `{"external": true}`: 0} {
		r := New(s.Crawl(t, options), nil)
		if got := spidertest.Must(r.Unchecked(t.Context(), Window{})); got.Total != want || r.Summary.Outside != want {
			t.Errorf("%s: got %v, and the summary counts %d", options, got, r.Summary.Outside)
		}
	}
}

func TestBodiesAreFoundAsPeopleWriteURLs(t *testing.T) {
	r := New(site{
		"/": links("/거미 줄", "/old", "/dead", "https://b.test/", "/ko", "/i"), "/%EA%B1%B0%EB%AF%B8%20%EC%A4%84": "web", "/old": "301\nlocation: /거미 줄",
		"/ko": "200\ncontent-type: text/plain; charset=euc-kr\n\n\xb0\xc5\xb9\xcc", "/i": "200\ncontent-type: image/png\n\nx",
	}.Crawl(t, ""), nil)
	for url, want := range map[string]string{
		home + "/거미 줄#part":         "web",
		" HTTPS://A.TEST:443/거미 줄 ": "web",
		"a.test/거미 줄":               "web",
		"/old":                      "web",
		"ko":                        "거미",
		"/i":                        home + "/i is not text: its type is image/png",
		"/dead":                     "no body is stored for " + home + "/dead. The server answered with status 404.",
		"b.test":                    "no body is stored for https://b.test/. It has not been requested.",
		"/never":                    `"/never" is not a URL of this crawl`,
	} {
		got, err := r.Source(t.Context(), url)
		if err != nil {
			got.Text = err.Error()
		}
		if got.Text != want {
			t.Errorf("%s: got %q, want %q", url, got.Text, want)
		}
	}
}
