package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

const latency = 50 * time.Millisecond

type site struct {
	name, start string
	handler     http.Handler
}

func benchSites() (all []site) {
	for _, manual := range sites.Manuals() {
		all = append(all, site{manual.Name, "/index.html", manual})
	}
	return append(all,
		site{"Small", "/", sites.Generated{Pages: 100, Links: 20, Words: 1000}},
		site{"Large", "/", sites.Generated{Pages: 5000, Links: 40, Words: 1500}})
}

func slowed(s site) site { return site{s.name + ", 50 ms", s.start, sites.Slow(latency, s.handler)} }

// A comparison runs crawlers in turn against the same sites.
type comparison struct {
	runs int
	only string
}

func (c comparison) relay(t harness.T) {
	c.table(t, benchSites(), ours("relay", colly("Colly"), colly("  tuned", "-tuned"), plainTab(), wget2()))
}

func (c comparison) latency(t harness.T) {
	c.table(t, []site{slowed(benchSites()[0])}, ours("relay", colly("Colly"), wget2()))
}

func (c comparison) direct(t harness.T) {
	c.table(t, append(benchSites()[:3], slowed(benchSites()[0])), ours("direct", plainTab()))
}

// table prints, for each site and crawler, the median time, the HTML pages that
// the server was asked for, and how many times faster the first crawler was.
func (c comparison) table(t harness.T, all []site, crawlers []crawler) {
	for _, s := range all {
		if !strings.HasPrefix(s.name, c.only) {
			continue
		}
		times, pages := make([][]float64, len(crawlers)), make([]int, len(crawlers))
		for range c.runs {
			for i, crawler := range crawlers {
				harness.Within(t, func(t harness.T) {
					recorder := sites.Record(sites.CORS(s.handler))
					times[i] = append(times[i], crawler.crawl(t, harness.Serve(t, recorder)+s.start))
					if pages[i] = countPages(recorder); pages[i] > pages[0] {
						t.Fatalf("%s: %s asked for %d pages, and %s for only %d", s.name, crawler.name, pages[i], crawlers[0].name, pages[0])
					}
				})
			}
		}
		for i, crawler := range crawlers {
			fmt.Printf("%-18s %-10s %6.0f ms (%.0f-%.0f) %6d pages %6.2fx\n", s.name, crawler.name,
				median(times[i]), slices.Min(times[i]), slices.Max(times[i]), pages[i], median(times[i])/median(times[0]))
		}
	}
}

func countPages(recorder *sites.Recorder) (n int) {
	for target := range recorder.Times() {
		if strings.HasSuffix(target, ".html") && !strings.Contains(target, "?") {
			n++
		}
	}
	return n
}
