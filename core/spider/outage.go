package spider

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/fetch"
	"spinneret/core/weburl"
)

// witnesses remembers, for each host, a request that it has answered. When a URL
// fails, asking its witness again tells a dead link from a dead network.
type witnesses struct {
	mu     sync.Mutex
	byHost map[string]*witness
	first  *witness
}

type witness struct {
	request fetch.Request
	heard   time.Time // When the host last answered.
}

// heard notes an answer. robots.txt makes the best witness, being no page of the crawl.
func (w *witnesses) heard(request fetch.Request, when time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	host := weburl.Host(request.URL)
	known := w.byHost[host]
	if known == nil {
		if w.byHost == nil {
			w.byHost = map[string]*witness{}
		}
		known = new(witness)
		w.byHost[host], w.first = known, cmp.Or(w.first, known)
	}
	if known.heard = when; known.request.URL == "" || strings.HasSuffix(request.URL, "/robots.txt") {
		known.request = fetch.Request{URL: request.URL, Head: true, Header: request.Header, Private: request.Private}
	}
}

// choose returns the request to repeat after a failure of url, if there is need.
func (w *witnesses) choose(url string, external bool, now time.Time) (fetch.Request, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if own := w.byHost[weburl.Host(url)]; own != nil && !external {
		return own.request, true
	}
	// Somebody else's host may well be dead. What matters is whether ours still answers.
	if w.first == nil || now.Sub(w.first.heard) < 100*time.Millisecond {
		return fetch.Request{}, false
	}
	return w.first.request, true
}

// checkForOutage pauses the crawl if a host that was answering no longer does.
func (j *job) checkForOutage(ctx context.Context) {
	r := j.run
	if request, ok := r.witnesses.choose(j.URL(), j.check, r.Clock.Now()); ok && ctx.Err() == nil {
		if _, failure := r.ask(ctx, request); failure != nil && isNetwork(failure) {
			r.halt(crawl.HostDown, weburl.Host(request.URL))
		}
	}
}
