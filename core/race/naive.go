package race

import (
	"context"
	"math"

	"spinneret/core/fault"
	"spinneret/core/pattern"
)

// runawayFactor is how many requests for each page show that a crawl is going in circles.
const runawayFactor = 3

// A naiveSpider has a frontier that is open to mistakes, as the real one is not.
type naiveSpider struct {
	*simulation
	follow   fault.Frontier
	recorded int
}

// naive returns a run of the real queue pattern over a naive spider, whose requests never fail.
func (s *simulation) naive(frontier func(depth int) fault.Frontier) func(context.Context) error {
	s.Failure = 0
	n := &naiveSpider{simulation: s, follow: frontier(s.depthLimit())}
	return func(ctx context.Context) error { return s.traced(pattern.Queue)(ctx, n.jobsFrom(""), s.Concurrency) }
}

func (s *simulation) depthLimit() int { return choose(s.Depth > 0, s.Depth, math.MaxInt) }

func (n *naiveSpider) jobsFrom(url string) (jobs []pattern.Job) {
	for _, link := range n.follow(url, n.site.linksOf(url)) {
		jobs = append(jobs, naiveJob{n, link})
	}
	return jobs
}

type naiveJob struct {
	*naiveSpider
	url string
}

func (j naiveJob) URL() string               { return j.url }
func (j naiveJob) WhenPolite(start func())   { start() }
func (j naiveJob) Fetch(ctx context.Context) { j.serve(visitOf(ctx)) }

func (j naiveJob) Parse(ctx context.Context) {
	v := visitOf(ctx)
	j.clock.sleep(j.site.pages[v.page].parse, v.number)
}

func (j naiveJob) Record(ctx context.Context) []pattern.Job {
	v := visitOf(ctx)
	j.trace(func(now int) { v.stored = now })
	// On a site with many links to a page, the queue runs away long before the requests do.
	if j.recorded++; j.recorded > runawayFactor*len(j.site.pages) || len(j.visits) > 10*runawayFactor*len(j.site.pages) {
		j.stop(errRunaway)
	}
	return j.jobsFrom(j.url)
}
