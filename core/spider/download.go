package spider

import (
	"context"
	"errors"
	"fmt"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/fetch"
	"spinneret/core/sitemap"
)

// MaxBody is the most decoded bytes of one response that a crawl reads.
const MaxBody = 64 << 20

// download makes one attempt at a job, and fills in v.
func (j *job) download(ctx context.Context, v *visit) {
	r := j.run
	if j.sitemap != nil && j.sitemap.discover {
		j.discoverSitemaps(ctx, v)
		return
	}
	var old *stored
	if !j.again && !j.check && j.sitemap == nil {
		old = r.earlier.find(ctx, j.URL())
	}
	reuse := old != nil && r.options.Cache == crawl.Reuse
	if r.options.Robots && !j.check && j.sitemap == nil && (!reuse || !old.obeyedRobots) && !j.passesRobots(ctx, v) {
		return
	}
	if reuse && j.reuse(ctx, v, old) {
		return
	}

	request := j.request
	request.Head, request.MaxBody = j.check && !j.headFailed, MaxBody
	if j.check {
		request.MaxBody = 0
	} else if j.sitemap != nil {
		request.MaxBody = sitemap.MaxSize
	}
	old.addValidators(ctx, &request)
	if v.retry = !j.host.Begin(); v.retry {
		return
	}
	v.began = r.Clock.Now()
	response, failure := r.ask(ctx, request)
	v.record.Timing = crawl.Timing{Start: v.began, Wait: v.began.Sub(j.found), Fetch: r.Clock.Now().Sub(v.began)}

	switch {
	case ctx.Err() != nil:
	case j.shouldRetry(response, failure):
		v.retry = true
	case failure != nil:
		j.fail(ctx, v, failure)
	case response.Status == 304 && response.Landed == "" && request.ETag+request.LastModified != "":
		if !j.reuse(ctx, v, old) { // The earlier crawl has just been removed.
			j.again, v.retry = true, true
		}
	default:
		j.accept(v, response)
		if old != nil && v.keep && v.landed == "" && old.Flags&crawl.HasBody != 0 && old.Hash == v.record.Hash {
			v.record.Flags |= crawl.Unchanged
		}
	}
}

// ask makes one request, within the timeout. If ctx ends, so does the request,
// with a failure that means nothing.
func (r *run) ask(ctx context.Context, request fetch.Request) (*fetch.Response, *fetch.Failure) {
	r.inFlight.Add(1)
	defer r.inFlight.Add(-1)
	timed, stop := clock.WithTimeout(ctx, r.Clock, milliseconds(r.options.Timeout), context.DeadlineExceeded)
	defer stop()

	request.Session = r.id
	response, err := r.fetcher.Fetch(timed, &request)
	if err == nil {
		r.witnesses.heard(request, r.Clock.Now())
		return response, nil
	}
	failure, ok := errors.AsType[*fetch.Failure](err)
	if timed.Err() != nil {
		detail := fmt.Sprintf("no complete response within the timeout of %v ms", r.options.Timeout)
		failure = &fetch.Failure{Fault: fetch.Timeout, Detail: detail, Direct: ok && failure.Direct}
	} else if !ok {
		failure = &fetch.Failure{Fault: fetch.Garbled, Detail: err.Error()}
	}
	if failure.Fault == fetch.RelayDown {
		r.halt(crawl.RelayDown, "")
	}
	return nil, failure
}
