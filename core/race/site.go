package race

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/fetch"
)

// A Site is what a race crawls: answers and how long they take, with no bodies.
type Site struct {
	URLs []string

	pages   []page
	index   map[string]int
	starts  []string
	options crawl.Options
}

type page struct {
	status       int
	header       fetch.Header
	links        []document.Target
	fetch, parse time.Duration
}

func (s *Site) add(url string, p page) {
	s.index[url] = len(s.URLs)
	s.URLs, s.pages = append(s.URLs, url), append(s.pages, p)
}

// linksOf returns the URLs that a page leads to. Those of "" are the starts.
func (s *Site) linksOf(url string) []string {
	if url == "" {
		return s.starts
	}
	var links []string
	for _, target := range s.pages[s.index[url]].links {
		links = append(links, target.URL)
	}
	return links
}

// Generate makes a tree of sections, whose pages also link home and to one page
// anywhere. The seed alone decides its shape.
func Generate(setup Setup) (*Site, error) {
	if err := setup.checkSite(); err != nil {
		return nil, err
	}
	const home = "https://site.example/"
	s := &Site{index: map[string]int{}, starts: []string{home}, options: crawl.Defaults()}
	shape, speed := rand.New(rand.NewPCG(uint64(setup.Seed), 1)), rand.New(rand.NewPCG(uint64(setup.Seed), 2))
	for i := range setup.Pages {
		url := home
		if i > 0 {
			url += strconv.Itoa(i)
		}
		// Whole numbers, since processors differ in how they round.
		percent := 100 + setup.Jitter*(speed.IntN(2001)-1000)/1000
		s.add(url, page{
			status: 200, header: fetch.Header{"content-type", "text/html"},
			fetch: time.Duration(setup.Latency*max(percent, 1)) * time.Millisecond / 100, parse: time.Duration(setup.Parse) * time.Millisecond,
		})
	}
	unlinked := 1
	for i := range s.pages {
		var links []int
		for range min(4+shape.IntN(4), setup.Pages-unlinked) {
			links = append(links, unlinked)
			unlinked++
		}
		if i > 0 {
			links = append(links, 0, shape.IntN(setup.Pages))
		}
		for at, to := range links {
			if slices.Index(links, to) == at {
				s.pages[i].links = append(s.pages[i].links, document.Target{URL: s.URLs[to], Roles: document.Navigation})
			}
		}
	}
	return s, nil
}

// Replay makes a site of the URLs that a stored crawl requested, with the times
// that they took.
func Replay(r *crawl.Reader) (*Site, error) {
	s := &Site{index: map[string]int{}, options: r.Summary.Options}
	requested := func(n *crawl.Node) bool { return n.Record != nil && n.Record.Verdict != crawl.Skipped }
	for _, n := range r.Nodes {
		if !requested(n) {
			continue
		}
		rec := n.Record
		p := page{status: replayedStatus(rec), fetch: rec.Timing.Fetch, parse: rec.Timing.Parse}
		p.header.Add("content-type", map[document.Kind]string{document.HTML: "text/html", document.CSS: "text/css"}[rec.Kind])
		for _, edge := range rec.Edges {
			if to := r.Nodes[edge.To()]; requested(to) {
				p.links = append(p.links, document.Target{URL: to.URL, Roles: edge.Roles()})
			}
		}
		if n.RedirectsTo() != crawl.None && len(p.links) > 0 {
			p.status, p.header = 301, fetch.Header{"location", p.links[0].URL}
		}
		s.add(n.URL, p)
		if n.Marks&(crawl.Start|crawl.InSitemap) != 0 {
			s.starts = append(s.starts, n.URL)
		}
	}
	if len(s.starts) == 0 {
		return nil, errors.New("this crawl has not requested any page, so there is nothing to replay")
	}
	return s, nil
}

// replayedStatus keeps whether an answer was retried. How a server pushes back
// at another concurrency is not recorded, so 429 and 503 become plain failures.
func replayedStatus(rec *crawl.Record) int {
	switch {
	case rec.Status == 0 || rec.Status == 429 || rec.Status == 503:
		return 500
	case rec.Verdict == crawl.OK:
		return 200
	}
	return rec.Status
}
