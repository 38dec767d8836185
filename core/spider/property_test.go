package spider

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/fetch"
)

// A randomSite has pages, redirects, errors and flaky pages, with random latencies.
type randomSite struct {
	answers   map[string]answer
	links     map[string][]string
	redirects map[string]string
	flaky     map[string]bool
}

func newRandomSite(random *rand.Rand) randomSite {
	site := randomSite{map[string]answer{}, map[string][]string{}, map[string]string{}, map[string]bool{}}
	size := 2 + random.IntN(60)
	page := func(i int) string {
		if i == 0 {
			return "/"
		}
		return fmt.Sprint("/p", i)
	}
	for i := range size {
		var a answer
		switch kind := random.IntN(12); {
		case i > 0 && kind == 0:
			a.status = 404
		case i > 0 && kind == 1:
			a.fault = fetch.Cut
		case i > 0 && kind <= 3:
			site.redirects[page(i)] = page(random.IntN(size))
			a = redirect(site.redirects[page(i)])
		default:
			for range 1 + random.IntN(4) {
				site.links[page(i)] = append(site.links[page(i)], page(random.IntN(size)))
			}
			a, site.flaky[page(i)] = links(site.links[page(i)]...), kind == 4
		}
		site.answers[page(i)] = a.after(time.Duration(random.ExpFloat64()*random.ExpFloat64()*50) * time.Millisecond)
	}
	return site
}

// search is a plain breadth-first search, in which a redirect is no step.
func (site randomSite) search(limit int) map[string]int {
	depths := map[string]int{}
	for depth, level := 0, []string{"/"}; depth <= limit && len(level) > 0; depth++ {
		var next []string
		for _, page := range level {
			for _, seen := depths[page]; !seen && page != ""; _, seen = depths[page] {
				depths[page], next = depth, append(next, site.links[page]...)
				page = site.redirects[page]
			}
		}
		level = next
	}
	return depths
}

func TestEveryPatternFindsWhatBreadthFirstSearchFinds(t *testing.T) {
	for _, pattern := range []crawl.Pattern{crawl.Queue, crawl.Sequential, crawl.Parallel, crawl.Limited, crawl.CSP, crawl.Actor} {
		for seed := range uint64(60) {
			t.Run(fmt.Sprint(pattern, "/", seed), func(t *testing.T) { checkAgainstSearch(t, pattern, rand.New(rand.NewPCG(seed, 1))) })
		}
	}
}

func checkAgainstSearch(t *testing.T, pattern crawl.Pattern, random *rand.Rand) {
	site, depth, concurrency, pauses := newRandomSite(random), random.IntN(9), 1+random.IntN(8), random.IntN(2)*3
	onWeb(t, site.answers, func(w *web) {
		var announced sync.Map
		w.announce = func(pages []crawl.Page, _ crawl.Summary, consumed func()) {
			for _, p := range pages {
				announced.Store(name(p.URL), true)
			}
			consumed()
		}
		w.route = func(page string, n int, _ *fetch.Request) (answer, bool) {
			if _, again := announced.Load(page); again {
				w.t.Errorf("%s was requested after it had been announced", page)
			}
			return answer{status: 503}, site.flaky[page] && n == 1
		}
		task := Task{ID: "id", Start: []string{home}, Options: fmt.Appendf(nil, `{"pattern":%q,"depth":%d,"concurrency":%d}`, pattern, depth, concurrency)}
		for range pauses {
			ctx, stop := context.WithTimeout(w.t.Context(), time.Duration(random.IntN(300))*time.Millisecond)
			w.run(ctx, task)
			stop()
			task = Task{ID: "id"}
		}
		r := w.run(w.t.Context(), task)

		got := map[string]int{}
		for page, p := range r.pages {
			got[page] = p.Depth
			if _, ok := announced.Load(page); !ok {
				w.t.Errorf("%s was never announced", page)
			}
			if pauses == 0 && w.counts[page] != 1 && !site.flaky[page] && site.answers[page].fault == 0 {
				w.t.Errorf("%s was requested %d times", page, w.counts[page])
			}
			if site.links[page] != nil && p.Verdict != crawl.OK {
				w.t.Errorf("%s is %s: %s", page, p.Verdict, p.Reason)
			}
		}
		if want := site.search(depth); r.Summary.State != crawl.Done || !maps.Equal(got, want) {
			w.t.Errorf("ended %s with\n%v, want\n%v", r.Summary.State, got, want)
		}
		if w.peak > concurrency && pattern != crawl.Parallel && pattern != crawl.Limited {
			w.t.Errorf("%d requests at once, with a concurrency of %d", w.peak, concurrency)
		}
	})
}
