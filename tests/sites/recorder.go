// Package sites has the web sites that tests and benchmarks crawl.
package sites

import (
	"maps"
	"net/http"
	"sync"
	"time"
)

// A Recorder serves a site and notes what was asked of it.
type Recorder struct {
	handler http.Handler

	mu             sync.Mutex
	times          map[string][]time.Time
	inFlight, peak int
}

// Record wraps a site.
func Record(handler http.Handler) *Recorder {
	return &Recorder{handler: handler, times: map[string][]time.Time{}}
}

func (r *Recorder) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	r.mu.Lock()
	r.times[req.RequestURI] = append(r.times[req.RequestURI], time.Now())
	r.inFlight++
	r.peak = max(r.peak, r.inFlight)
	r.mu.Unlock()
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.inFlight--
	}()
	r.handler.ServeHTTP(w, req)
}

// Times returns when each request target was asked for.
func (r *Recorder) Times() map[string][]time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.times)
}

// Peak returns the most requests that were ever under way at once.
func (r *Recorder) Peak() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.peak
}
