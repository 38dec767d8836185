package spider

import (
	"context"
	"fmt"
	"time"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/fetch"
	"spinneret/core/robots"
	"spinneret/core/weburl"
)

const maxRobotsRedirects = 5

// A robotsFile is what came of asking one origin for its robots.txt.
type robotsFile struct {
	loaded      chan struct{}
	rules       *robots.Rules
	unavailable string         // Why everything is disallowed.
	unreachable *fetch.Failure // The host itself cannot be reached, whatever the URL.
}

// passesRobots reports whether the job may be requested. If not, it fills in v.
func (j *job) passesRobots(ctx context.Context, v *visit) bool {
	file := j.robotsFile(ctx)
	switch {
	case file == nil:
	case file.unreachable != nil:
		j.fail(ctx, v, file.unreachable)
	case file.unavailable != "":
		v.record = crawl.Record{Verdict: crawl.Skipped, Cause: crawl.RobotsUnavailable, Detail: file.unavailable}
	case !file.rules.Allows(weburl.Target(j.URL())):
		v.record = crawl.Record{Verdict: crawl.Skipped, Cause: crawl.Disallowed}
	default:
		return true
	}
	return false
}

// robotsFile returns the file for the job's origin, or nil if ctx ends. The first
// job to need it fetches it, in its own slot, and the others wait.
func (j *job) robotsFile(ctx context.Context) *robotsFile {
	origin := weburl.Origin(j.URL())
	entry, known := j.run.robots.Load(origin)
	if !known {
		entry, known = j.run.robots.LoadOrStore(origin, &robotsFile{loaded: make(chan struct{})})
	}
	file, _ := entry.(*robotsFile)
	if !known {
		j.loadRobots(ctx, file, origin)
		close(file.loaded)
	}
	if <-file.loaded; ctx.Err() != nil {
		return nil
	}
	return file
}

func (j *job) loadRobots(ctx context.Context, file *robotsFile, origin string) {
	response, failure, redirected := j.fetchRobots(ctx, origin)
	delay := time.Duration(0)
	switch {
	case failure != nil && failure.Direct && isNetwork(failure) || failure != nil && failure.Fault == fetch.Unfollowed:
		j.run.notices.add(crawl.RobotsUnseen.Notice(origin))
	case failure != nil && !isNetwork(failure): // The request for the page will say so, if it concerns the page.
	case failure != nil && !redirected && (failure.Fault == fetch.DNS || failure.Fault == fetch.Connect || failure.Fault == fetch.TLS):
		file.unreachable = failure
	case failure != nil:
		file.unavailable = failure.Detail
		j.checkForOutage(ctx)
	case response.Status >= 500:
		file.unavailable = fmt.Sprint("status ", response.Status)
	case response.Status < 300:
		if file.rules = robots.Parse(response.Body.Bytes, robots.Agent); j.run.options.Robots {
			delay = file.rules.Delay
		}
	}
	j.host.Pace(delay)
}

func (j *job) fetchRobots(ctx context.Context, origin string) (_ *fetch.Response, _ *fetch.Failure, redirected bool) {
	r, request := j.run, j.request
	// One byte more than is read, so that the parser can tell a cut line from a whole one.
	request.URL, request.MaxBody, request.Prefix = origin+"/robots.txt", robots.MaxSize+1, true
	for attempts, hops := 0, 0; ; {
		response, failure := r.ask(ctx, request)
		wait := time.Duration(0)
		switch {
		case failure != nil && failure.Fault == fetch.Opaque: // Most likely a 404 without CORS headers.
			return nil, failure, hops > 0
		case isTransient(response, failure) && attempts < r.options.Retries:
			if wait = backOff(attempts); response != nil {
				wait = max(wait, min(retryAfter(response.Header, r.Clock.Now()), maxRetryAfter))
			}
			attempts++
		case response != nil && isRedirect(response) && hops < maxRobotsRedirects:
			to, err := weburl.Resolve(request.URL, response.Header.Get("location"))
			if err != nil {
				return response, nil, true
			}
			if !keepsAccess(request.URL, to.Href) {
				request.Header, request.Private = nil, false
			}
			request.URL = to.Href
			hops++
		default:
			return response, failure, hops > 0
		}
		if clock.Sleep(ctx, r.Clock, max(wait, milliseconds(r.options.Delay))) != nil {
			return response, failure, hops > 0
		}
	}
}
