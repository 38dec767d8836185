// Package patterns_test drives the pattern lab and the flow helpers in a browser.
package patterns_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A tree is a site on which page p links to the next fan pages that have no
// parent yet, and back home. It counts what it is asked.
type tree struct {
	pages, fan int
	// crowd holds each page of the last level until so many are in flight, so
	// that the peak does not depend on how fast the browser is.
	crowd int
	// hold, if set, keeps the last page from answering until it is closed.
	hold chan struct{}

	mu                     sync.Mutex
	requests, flying, peak int
}

func (s *tree) count(change int) (peak int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests += max(change, 0)
	s.flying += change
	s.peak = max(s.peak, s.flying)
	return s.peak
}

func (s *tree) seen() (requests, peak int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests, s.peak
}

func (s *tree) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	page, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	s.count(1)
	defer s.count(-1)
	first := page*s.fan + 1
	for first >= s.pages && s.count(0) < s.crowd && r.Context().Err() == nil {
		time.Sleep(time.Millisecond)
	}
	if s.hold != nil && page == s.pages-1 {
		select {
		case <-s.hold:
		case <-r.Context().Done():
		}
	}
	time.Sleep(4 * time.Millisecond) // Time for a request too many to show itself.
	w.Header().Set("Content-Type", "text/html")
	w.Header().Set("Cache-Control", "no-store")
	fmt.Fprint(w, `<a href="0#top">home</a>`)
	for link := first; link < min(first+s.fan, s.pages); link++ {
		fmt.Fprintf(w, `<a href="%d">next</a>`, link)
	}
}
