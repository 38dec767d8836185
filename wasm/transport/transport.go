//go:build js && wasm

// Package transport carries the spider's requests out of the browser: by its
// own fetch, or through the relay.
package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"spinneret/core/fetch"
	"spinneret/core/relay"
	"spinneret/core/weburl"
	"spinneret/wasm/bridge"
)

const probeTimeout = 10 * time.Second

// Transports holds the fetchers of one engine. Go in wasm has one thread and
// switches goroutines only where they block, so it needs no lock.
type Transports struct {
	direct *direct
	relay  *relay.Client
	post   relay.Post

	seen    bool          // A relay has answered.
	probing chan struct{} // Closed when the probe in progress ends; nil if there is none.
}

// New starts looking for the relay, and does not block. newSpool holds large bodies.
func New(newSpool func() fetch.Spool) *Transports {
	location := bridge.Global("location") // The worker's script, in dist/.
	post := postTo(bridge.Global("URL").New("../"+relay.Path, location.Get("href")).Get("href").Text())
	t := &Transports{
		direct: &direct{home: location.Get("origin").Text(), newSpool: newSpool},
		relay:  relay.NewClient(post, newSpool),
		post:   post,
	}
	t.probe()
	return t
}

// HasRelay reports whether the site is served with a relay. One that has
// answered once counts even while it is down: a crawl should wait for it, not
// go on without it and fail on CORS.
func (t *Transports) HasRelay(ctx context.Context) bool {
	if !t.seen {
		select {
		case <-t.probe():
		case <-ctx.Done():
		}
	}
	return t.seen
}

func (t *Transports) probe() <-chan struct{} {
	if t.probing == nil {
		t.probing = make(chan struct{})
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
			defer cancel()
			t.seen = relay.Probe(ctx, t.post)
			close(t.probing)
			t.probing = nil
		}()
	}
	return t.probing
}

// For returns the fetcher for one run of a crawl. mode is "auto", "direct" or "relay".
func (t *Transports) For(ctx context.Context, mode string) (fetch.Fetcher, error) {
	switch mode {
	case "auto":
		return t.auto(), nil
	case "direct":
		return t.direct, nil
	case "relay":
		if t.HasRelay(ctx) {
			return t.relay, nil
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, errors.New(`transport "relay": this page is served without a relay; run "spinneret" (or "make run" in a checkout) and open the address that it prints`)
	}
	return nil, fmt.Errorf(`transport must be "auto", "direct" or "relay", not %q`, mode)
}

// auto chooses when a request first leaves the page's origin, so that a crawl
// of that origin never waits for a probe, and any other waits for one at most.
func (t *Transports) auto() fetch.Fetcher {
	var away fetch.Fetcher
	return fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		if weburl.Origin(req.URL) == t.direct.home {
			return t.direct.Fetch(ctx, req)
		}
		if away == nil {
			switch {
			case t.HasRelay(ctx):
				away = t.relay
			case ctx.Err() != nil:
				return nil, context.Cause(ctx)
			default:
				away = t.direct
			}
		}
		return away.Fetch(ctx, req)
	})
}

// postTo returns the browser's way of posting to the relay at url.
func postTo(url string) relay.Post {
	return func(ctx context.Context, message []byte) (io.ReadCloser, error) {
		answer, err := start(ctx, url, bridge.Object{
			"method":   "POST",
			"headers":  bridge.Object{relay.Header: relay.Version},
			"body":     bridge.Uint8Array(message),
			"redirect": "error",
			// Under the page's "no-referrer" some browsers send "Origin: null".
			"referrerPolicy": "same-origin",
		})
		if err != nil {
			return nil, err
		}
		if status := answer.response.Get("status").Int(); status/100 != 2 {
			answer.Close()
			return nil, fmt.Errorf("status %d", status)
		}
		return answer, nil
	}
}
