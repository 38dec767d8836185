package spider

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/fetch"
	"spinneret/core/pattern"
	"spinneret/core/politeness"
	"spinneret/core/weburl"
)

// A job is the spider's one step for visiting a URL. It implements pattern.Job,
// and belongs to one goroutine at a time.
type job struct {
	run     *run
	host    *politeness.Host
	id      crawl.ID
	request fetch.Request
	found   time.Time
	sitemap *sitemapTask // Set if the job reads a sitemap, and not a page.
	check   bool         // Only see whether it answers.
	again   bool         // Ask the server, whatever earlier crawls have.

	headFailed bool
	attempts   int
	backOff    time.Duration // To wait before the next attempt.
	visit      *visit        // Between Fetch and Record.
	settled    atomic.Bool   // Its URL has its result.
}

// A visit is the outcome of one attempt at a job.
type visit struct {
	retry   bool // There is no result yet.
	began   time.Time
	record  crawl.Record
	note    *crawl.Note
	body    fetch.Body
	keep    bool // The body is to be stored.
	landed  string
	targets []document.Target // A redirect has one, with no role.
	listed  []string          // Sitemaps that a sitemap job leads to.
}

func (f *frontier) newJob(url string, id crawl.ID) *job {
	f.open++
	return &job{run: f.run, host: f.run.gate.Host(weburl.Host(url)), id: id, request: f.access.request(url), found: f.run.Clock.Now()}
}

func (j *job) URL() string { return j.request.URL }

func (j *job) WhenPolite(start func()) {
	if wait := j.backOff; wait > 0 {
		j.backOff = 0
		j.run.Clock.AfterFunc(wait, func() { j.host.Admit(start) })
	} else {
		j.host.Admit(start)
	}
}

func (j *job) Fetch(ctx context.Context) {
	v := new(visit)
	defer func() { j.host.Release(v.began) }()
	if j.run.backlog.wait(ctx) != nil {
		return
	}
	if !j.settled.Load() {
		j.download(ctx, v)
	}
	// After a stop the outcome may only be the stop's doing. The URL stays queued.
	if ctx.Err() == nil {
		j.visit = v
		j.run.backlog.add(load{1, v.body.Size})
	}
}

func (j *job) Parse(ctx context.Context) {
	v := j.visit
	if v == nil || !v.keep || j.sitemap == nil && v.record.Kind == document.Other {
		return
	}
	if v.body.Spool != nil { // Large bodies come into memory one at a time.
		select {
		case j.run.large <- struct{}{}:
			defer func() { <-j.run.large }()
		case <-ctx.Done():
			j.visit = nil
			return
		}
	}
	body, err := v.body.ReadAll(ctx)
	if err == nil && j.sitemap != nil {
		err = j.readSitemap(v, body)
	} else if err == nil {
		err = j.readDocument(ctx, v, body)
	}
	if errors.Is(err, ErrNoParser) {
		j.run.halt(crawl.Internal, err.Error())
	}
	if err != nil && ctx.Err() != nil {
		j.visit = nil
	} else if err != nil {
		v.record.Verdict, v.record.Cause, v.record.Detail = crawl.Unchecked, crawl.Unreadable, err.Error()
	}
}

func (j *job) Record(context.Context) (next []pattern.Job) {
	defer j.host.Finish()
	if v := j.visit; v != nil {
		j.visit = nil
		j.run.keeper.do(load{1, v.body.Size}, func(f *frontier) { next = f.record(j, v) })
	}
	return next
}
