package sitegraph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"spinneret/core/crawl"
	"spinneret/core/report"
	"spinneret/core/spider/spidertest"
)

func TestGrouping(t *testing.T) {
	site := spidertest.Site{"/": "<a href=/docs/></a><a href=/blog/1></a><a href=/blog/2></a><a href=/lone/거미?a=/b></a>", "/blog/1": "1", "/blog/2": "2"}
	for i := range 6 {
		site["/"] += fmt.Sprintf("<a href=docs/%d></a>", i) // Within the folder, this shorter way is not shown.
		site["/docs/"] += fmt.Sprintf("<a href=%d></a>", i)
		if i < 5 {
			site[fmt.Sprint("/docs/", i)] = "page"
		}
	}
	r := report.New(site.Crawl(t, ""), nil)
	for q, want := range map[Query][]string{
		{Limit: 6}: {"5 1 from a.test/", "a.test/ 1", "blog/ 2 from a.test/", "docs/ 1 from a.test/", "more 5 from a.test/", "거미?a=/b 1 from a.test/"},
		{Limit: 4}: {"a.test/ 1", "blog/ 2 from a.test/", "docs/ 7 from a.test/", "거미?a=/b 1 from a.test/"},
		{Limit: 3}: {"a.test/ 1", "docs/ 7 from a.test/", "more 3 from a.test/"},
		{Limit: 3, Folder: spidertest.Home + "/docs/"}: {"5 1 from docs/", "docs/ 1", "more 5 from docs/"}, // The broken page stays in view.
		{Folder: "https://nowhere.test/"}:              nil,
	} {
		var got []string
		nodes := spidertest.Must(Build(t.Context(), r, q)).Nodes
		for _, n := range nodes {
			line := fmt.Sprint(n.Label, " ", n.Pages)
			if n.Parent >= 0 {
				line += " from " + nodes[n.Parent].Label
			}
			got = append(got, line)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%+v: got %q", q, got)
		}
	}
}

func TestEveryPageIsInOneNodeWithinTheLimit(t *testing.T) {
	for seed := range uint64(40) {
		random, site := rand.New(rand.NewPCG(seed, 1)), spidertest.Site{}
		for range random.IntN(150) {
			url := []string{spidertest.Home, "https://b.test"}[random.IntN(8)/7] + "/"
			for range random.IntN(6) {
				url += []string{"a", "b", "/", "/", "?"}[random.IntN(5)]
			}
			site["/"] += fmt.Sprintf("<a href=%q></a>", url)
		}
		r, limit := report.New(site.Crawl(t, `{"external": true}`), nil), 2+random.IntN(60)
		graph := spidertest.Must(Build(t.Context(), r, Query{Limit: limit}))
		pages, broken := 0, 0
		for _, n := range graph.Nodes {
			pages, broken = pages+n.Pages, broken+n.Verdicts[crawl.Broken]
			if n.Kind == Folder && spidertest.Must(Build(t.Context(), r, Query{Folder: n.URL})).Pages != n.Pages {
				t.Errorf("seed %d: opening %s does not give its %d pages", seed, n.URL, n.Pages)
			}
		}
		fits := len(graph.Nodes) <= limit && (pages > limit || len(graph.Nodes) == pages)
		if !fits || pages != r.Summary.Pages || broken != r.Summary.Verdicts[crawl.Broken] {
			t.Errorf("seed %d: %d nodes hold %d of %d pages, with limit %d", seed, len(graph.Nodes), pages, r.Summary.Pages, limit)
		}
	}
}
