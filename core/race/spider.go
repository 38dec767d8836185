package race

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/fetch"
	"spinneret/core/pattern"
	"spinneret/core/spider"
	"spinneret/core/store"
)

// spider returns a run of the real spider, with its network, parser and store simulated.
func (s *simulation) spider(schedule pattern.Pattern) func(context.Context) error {
	w := &world{simulation: s, latest: make([]*visit, len(s.site.pages))}
	env := spider.Env{
		Store: w, Parser: w, Clock: &s.clock, Announce: w.announce, Pattern: s.traced(schedule),
		Fetcher: func(context.Context, crawl.Transport) (fetch.Fetcher, error) { return w, nil },
	}
	return func(ctx context.Context) error {
		options, _ := json.Marshal(s.options()) // Nothing in options can fail to marshal.
		summary, err := spider.Run(ctx, env, spider.Task{ID: "race", Start: s.site.starts, Options: options})
		if summary.State == crawl.Failed {
			return errors.New(summary.Reason)
		}
		return err
	}
}

// options are the site's own, less the rules that have already shaped it.
func (s *simulation) options() crawl.Options {
	o := s.site.options
	o.Concurrency, o.Pattern, o.Depth = s.Concurrency, choose(s.Fault == "", s.Pattern, crawl.Queue), choose(s.Depth > 0, &s.Depth, nil)
	o.Robots, o.Sitemaps, o.SkipTraps, o.Cache, o.Extract = false, false, false, crawl.NoCache, nil
	o.MaxPages, o.Timeout = len(s.site.pages), float64((24 * time.Hour).Milliseconds())
	return o
}

// A world is the spider's Fetcher, Parser and Store.
type world struct {
	*simulation
	store.Memory
	latest []*visit // By page.
}

func (w *world) Fetch(ctx context.Context, _ *fetch.Request) (*fetch.Response, error) {
	v := visitOf(ctx)
	w.trace(func(int) { w.latest[v.page] = v })
	return &fetch.Response{Status: w.serve(v), Header: w.site.pages[v.page].header}, nil
}

func (w *world) Parse(ctx context.Context, _ document.Input) (document.Result, error) {
	v := visitOf(ctx)
	p := &w.site.pages[v.page]
	w.clock.sleep(p.parse, v.number)
	return document.Result{Targets: p.links}, nil
}

// Commit only takes its time, since nothing reads a race's crawl back.
func (w *world) Commit(context.Context, string, *store.Batch) error {
	w.clock.sleep(commitTime, storeRank)
	return nil
}

func (w *world) announce(pages []crawl.Page, _ crawl.Summary, consumed func()) {
	defer consumed()
	w.trace(func(now int) {
		for _, p := range pages {
			if v := w.latest[w.site.index[p.URL]]; v != nil && v.stored == never {
				v.stored = now
			}
		}
	})
}
