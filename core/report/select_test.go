package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/spider/spidertest"
	"spinneret/core/store"
)

// randomReport has texts from so few letters that many share long prefixes, or are equal.
func randomReport(random *rand.Rand) *Report {
	text := func() (s string) {
		for range random.IntN(5) {
			s += []string{"a", "B", "aaaa", "\x00", "거"}[random.IntN(5)]
		}
		return s
	}
	w := crawl.Create(new(store.Memory), "c", crawl.Defaults(), time.Now())
	for range random.IntN(400) {
		id := w.Intern(home + "/" + text())
		w.SetPlace(id, crawl.Place{Depth: int32(random.IntN(25)), Parent: crawl.None})
		w.SetRecord(id, &crawl.Record{
			Verdict: Verdicts()[random.IntN(6)], Status: random.IntN(3) * 200, Title: text(), Size: random.IntN(4) << 30,
			ContentType: []string{"", "text/html", "TEXT/HTML; charset=x", "text/css", "image/png"}[random.IntN(5)],
			Timing:      crawl.Timing{Start: time.Unix(1, 0), Fetch: time.Duration(random.IntN(1<<random.IntN(14))) * time.Millisecond},
		})
	}
	return New(w.Reader, nil)
}

func TestSortsAreStableSorts(t *testing.T) {
	orders := map[Sort]func(a, b crawl.Page) int{
		ByURL:    func(a, b crawl.Page) int { return cmp.Compare(a.URL, b.URL) },
		ByTitle:  func(a, b crawl.Page) int { return cmp.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)) },
		ByStatus: func(a, b crawl.Page) int { return a.Status - b.Status },
		ByDepth:  func(a, b crawl.Page) int { return a.Depth - b.Depth },
		ByBytes:  func(a, b crawl.Page) int { return a.Bytes - b.Bytes },
		ByMs:     func(a, b crawl.Page) int { return cmp.Compare(a.Ms, b.Ms) },
		ByType: func(a, b crawl.Page) int {
			return cmp.Compare(MediaType(&crawl.Record{ContentType: a.ContentType}), MediaType(&crawl.Record{ContentType: b.ContentType}))
		},
		ByVerdict: func(a, b crawl.Page) int {
			return slices.Index(Verdicts(), a.Verdict) - slices.Index(Verdicts(), b.Verdict)
		},
	}
	for seed := range uint64(30) {
		r := randomReport(rand.New(rand.NewPCG(seed, 1)))
		for by, order := range orders {
			for _, sign := range []int{1, -1} {
				want := spidertest.Must(r.Table(t.Context(), Query{})).Rows
				slices.SortStableFunc(want, func(a, b crawl.Page) int { return sign * order(a, b) })
				got := spidertest.Must(r.Table(t.Context(), Query{Sort: by, Descending: sign < 0})).Rows
				if !slices.EqualFunc(got, want, func(a, b crawl.Page) bool { return a.URL == b.URL }) {
					t.Fatalf("seed %d: wrong order by %s, sign %d", seed, by, sign)
				}
			}
		}
	}
}

func TestEveryFigureLeadsToItsRows(t *testing.T) {
	for seed := range uint64(30) {
		r := randomReport(rand.New(rand.NewPCG(seed, 2)))
		o := spidertest.Must(r.Overview(t.Context()))
		for _, figure := range [][]Bucket{o.Verdicts, o.Statuses, o.Types, o.Depths, o.Times} {
			sum := 0
			for _, b := range figure {
				if _, total, _ := r.Select(t.Context(), b.Query); total != b.Count {
					t.Fatalf("seed %d: %s counts %d and selects %d", seed, b.Label, b.Count, total)
				}
				sum += b.Count
			}
			if sum != r.Summary.Pages {
				t.Fatalf("seed %d: %v do not add up to %d", seed, figure, r.Summary.Pages)
			}
		}
		slowest := spidertest.Must(r.Table(t.Context(), Query{Sort: ByMs, Descending: true, MinMs: new(1), Limit: new(podium)})).Rows
		if fmt.Sprint(slowest) != fmt.Sprint(o.Slowest) {
			t.Fatalf("seed %d: the slowest are %v, not %v", seed, slowest, o.Slowest)
		}
		if byTime := spidertest.Must(r.Table(t.Context(), Query{Sort: ByMs})).Rows; o.Pages > 0 && byTime[(o.Pages-1)/2].Ms != o.MedianMs {
			t.Fatalf("seed %d: the median is not %v", seed, o.MedianMs)
		}
	}
}

func TestQueries(t *testing.T) {
	r := New(site{
		"/": "<title>Home</title>" + links("/docs/Intro", "/거미", "/dead", "https://b.test/") + "<img src=/i.png>", "/docs/Intro": "<title>First Steps</title><h1>x</h1>",
		"/%EA%B1%B0%EB%AF%B8": "<title>Spider</title>", "/i.png": "200\ncontent-type: image/png\n\nx", "https://b.test/": "b",
	}.Crawl(t, `{"external": true, "extract": {"h": "h1"}}`), nil)
	for query, want := range map[string]string{
		`{"text": "steps INTRO"}`:                       "/docs/Intro",
		`{"text": "거미"}`:                                "/%EA%B1%B0%EB%AF%B8",
		`{"text": "\u1100\u1165"}`:                      "/%EA%B1%B0%EB%AF%B8",
		`{"text": "%EA%B1%B0"}`:                         "/%EA%B1%B0%EB%AF%B8",
		`{"text": "-spider -a.test/d", "depth": 1}`:     "https://b.test/",
		`{"verdict": "broken", "status": 404}`:          "/dead",
		`{"type": "image"}`:                             "/i.png",
		`{"type": "image/p"}`:                           "",
		`{"external": true}`:                            "https://b.test/",
		`{"hasData": true}`:                             "/docs/Intro",
		`{"prefix": "https://a.test/d", "sort": "url"}`: "/dead /docs/Intro",
		`{"sort": "url", "offset": 2, "limit": 2}`:      "/dead /docs/Intro",
		`{"offset": 99}`:                                "",
		`{"limit": 0}`:                                  "",
		`{"offset": -1}`:                                "offset: expected at least 0, got -1",
		`{"limit": -1}`:                                 "limit: expected at least 0, got -1",
		`{"verdit": "ok"}`:                              `query: json: unknown field "verdit"`,
		`{"verdict": "bad"}`:                            `query verdict: expected one of ["broken" "refused" "unchecked" "skipped" "redirect" "ok"], got "bad"`,
		`{"sort": "size"}`:                              `query sort: expected one of ["url" "title" "verdict" "status" "type" "depth" "bytes" "ms"], got "size"`,
	} {
		var q Query
		var table Table
		err := json.Unmarshal([]byte(query), &q)
		if err == nil {
			table, err = r.Table(t.Context(), q)
		}
		var got []string
		for _, page := range table.Rows {
			got = append(got, spidertest.Short(page.URL))
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}
