package compare

import (
	"fmt"
	"slices"
	"testing"

	"spinneret/core/report"
	"spinneret/core/spider"
	"spinneret/core/spider/spidertest"
	"spinneret/core/store"
)

func changes(t *testing.T, before, after *report.Report, q Query) (lines []string) {
	t.Helper()
	for _, change := range spidertest.Must(Compare(t.Context(), before, after, q)).Rows {
		lines = append(lines, fmt.Sprint(change.Kind, " ", spidertest.Short(change.URL)))
	}
	return lines
}

func TestEachKindOfChange(t *testing.T) {
	const kept = "<a href=/same></a><a href=/edited></a><a href=/breaks></a><a href=/mended></a><a href=/dead></a><a href=/moved></a><a href=/shut></a><a href=https://b.test/></a>"
	before := report.New(spidertest.Site{
		"/": kept + "<a href=/dropped></a><a href=/typo></a>", "/same": "same", "/edited": "one", "/breaks": "fine", "/dropped": "d", "/moved": "301\nlocation: /same",
	}.Crawl(t, ""), nil)
	after := report.New(spidertest.Site{
		"/": kept + "<a href=/new></a><a href=/slip></a>", "/same": "same", "/edited": "two", "/mended": "fine", "/new": "n", "/moved": "301\nlocation: /edited", "/shut": "403",
	}.Crawl(t, `{"external": true}`), nil)
	want := []string{
		"newly-broken /breaks", "newly-broken /slip", "fixed /mended", "fixed /typo", "added /new", "removed /dropped",
		"changed /", "changed /edited", "changed /moved", "changed /shut",
	}
	if got := changes(t, before, after, Query{}); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	c := spidertest.Must(Compare(t.Context(), before, after, Query{report.Window{Offset: 1}, Fixed}))
	if c.Total != 2 || c.Same != 2 || c.Counts[Changed] != 4 || len(c.Rows) != 1 || c.Rows[0].Before.Status != 404 || c.Rows[0].After != nil {
		t.Errorf("got %+v", c)
	}
}

func TestAnUnfinishedCrawlHasNotFixedWhatItHasNotReached(t *testing.T) {
	site := spidertest.Site{"/": "<a href=/dead></a>"}
	got := changes(t, report.New(site.Crawl(t, ""), nil), report.New(site.Crawl(t, `{"maxPages": 1}`), nil), Query{})
	if !slices.Equal(got, []string{"removed /dead"}) {
		t.Errorf("got %q", got)
	}
}

func TestTwoOriginsAreMatchedByPath(t *testing.T) {
	site := spidertest.Site{}
	for _, origin := range []string{"", "https://staging.test"} {
		site[origin+"/"], site[origin+"/old"], site[origin+"/a"] = "<a href=/old></a>", "301\nlocation: /a", "from "+origin
	}
	staging := site.Run(t, new(store.Memory), spider.Task{ID: "s", Start: []string{"staging.test"}})
	if got := changes(t, report.New(staging, nil), report.New(site.Crawl(t, ""), nil), Query{}); !slices.Equal(got, []string{"changed /a"}) {
		t.Errorf("got %q", got)
	}
}
