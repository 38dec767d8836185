package spider

import (
	"context"
	"slices"
	"sync"

	"spinneret/core/crawl"
	"spinneret/core/fetch"
	"spinneret/core/store"
	"spinneret/core/weburl"
)

// A site's latest crawls are looked through, up to a count. Each is held in
// memory, so once they come to maxEarlierPages no older one is added.
const (
	maxEarlier      = 5
	maxEarlierPages = 50_000
)

// earlier finds pages that other crawls have stored. A page that is used is
// copied, so no crawl depends on another.
type earlier struct {
	store store.Store
	now   crawl.Summary
	hosts map[string]bool // Of the start URLs.

	mu      sync.Mutex // Readers are for one goroutine at a time.
	listed  bool
	unread  []crawl.Summary
	readers []*crawl.Reader
	pages   int // In readers.
}

// A stored page is one record of an earlier crawl.
type stored struct {
	*crawl.Record
	earlier      *earlier
	reader       *crawl.Reader
	obeyedRobots bool
}

// find returns the newest lasting answer for url, or nil. A crawl that cannot be
// read is passed over: the page is then simply requested.
func (e *earlier) find(ctx context.Context, url string) *stored {
	if e.now.Options.Cache == crawl.NoCache || len(e.now.Login) > 0 {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.listed {
		all, _ := crawl.List(ctx, e.store)
		all = slices.DeleteFunc(all, func(s crawl.Summary) bool { return !e.related(s) })
		e.listed, e.unread = true, all[:min(len(all), maxEarlier)]
	}
	for i := 0; i < len(e.readers) || e.readNext(ctx); i++ {
		reader := e.readers[i]
		if id, ok := reader.Lookup(url); ok {
			if rec := reader.Nodes[id].Record; isLasting(rec) {
				return &stored{rec, e, reader, reader.Summary.Options.Robots}
			}
		}
	}
	return nil
}

func (e *earlier) related(s crawl.Summary) bool {
	return s.ID != e.now.ID && len(s.Login) == 0 && s.Pages > 0 &&
		(e.hosts[weburl.Host(s.URL)] || slices.ContainsFunc(s.Hosts, func(host string) bool { return e.hosts[host] }))
}

func (e *earlier) readNext(ctx context.Context) bool {
	for len(e.unread) > 0 && e.pages < maxEarlierPages {
		reader, err := crawl.Open(ctx, e.store, e.unread[0].ID)
		if e.unread = e.unread[1:]; err == nil {
			e.readers, e.pages = append(e.readers, reader), e.pages+reader.Summary.Pages
			return true
		}
	}
	return false
}

func isLasting(rec *crawl.Record) bool {
	return rec != nil && rec.Flags&crawl.External == 0 && rec.Status != 0 &&
		(rec.Flags&crawl.HasBody != 0 || rec.Verdict == crawl.Redirect || rec.Status == 404 || rec.Status == 410)
}

func (s *stored) header(ctx context.Context) (fetch.Header, error) {
	s.earlier.mu.Lock()
	defer s.earlier.mu.Unlock()
	note, err := s.reader.Note(ctx, s.Record)
	return note.Header, err
}

// addValidators makes a request conditional on the stored body, if there is one.
func (s *stored) addValidators(ctx context.Context, request *fetch.Request) {
	if s != nil && s.Flags&crawl.HasBody != 0 {
		header, _ := s.header(ctx) // Without it the request is just not conditional.
		request.ETag, request.LastModified = header.Get("etag"), header.Get("last-modified")
	}
}

// reuse makes a stored page the job's result, and reports whether it could.
func (j *job) reuse(ctx context.Context, v *visit, old *stored) bool {
	header, err := old.header(ctx)
	response := &fetch.Response{Status: old.Status, Header: header}
	if err == nil && old.Flags&crawl.HasBody != 0 {
		var body []byte
		body, err = old.reader.Body(ctx, old.Record)
		response.Body = fetch.BodyOf(body)
	}
	if err != nil {
		return false
	}
	j.accept(v, response)
	v.record.Flags |= crawl.Unchanged
	return true
}
