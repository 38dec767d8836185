package report

import (
	"context"
	"fmt"

	"spinneret/core/crawl"
	"spinneret/core/document"
)

// A Report answers questions about one crawl, and keeps what was costly to work
// out for as long as it is true. Like its reader, it is for one goroutine at a time.
type Report struct {
	*crawl.Reader
	// Breathe is called often during long work, and ends that work with its error.
	Breathe func(context.Context) error

	words     memo[folded]
	digests   memo[digest]
	selection latest[string, []crawl.ID]
	parents   latest[string, []crawl.ID]
	findings  latest[struct{}, []*finding]
}

// New returns a report that follows r as it is refreshed. breathe may be nil.
func New(r *crawl.Reader, breathe func(context.Context) error) *Report {
	if breathe == nil {
		breathe = context.Context.Err
	}
	return &Report{Reader: r, Breathe: breathe}
}

// Each calls f for every node that has a record, in order of discovery.
func (r *Report) Each(ctx context.Context, f func(crawl.ID, *crawl.Node) error) error {
	for id, n := range r.Nodes {
		if id%256 == 0 {
			if err := r.Breathe(ctx); err != nil {
				return err
			}
		}
		if n.Record != nil {
			if err := f(crawl.ID(id), n); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Report) outline(ctx context.Context, rec *crawl.Record) (document.Outline, error) {
	data, err := r.Outline(ctx, rec)
	if err != nil {
		return document.Outline{}, err
	}
	return document.DecodeOutline(data)
}

// IsPage reports whether rec is of HTML that was stored and parsed.
func IsPage(rec *crawl.Record) bool {
	return rec != nil && rec.Kind == document.HTML && rec.Flags&crawl.HasBody != 0 && rec.Cause != crawl.Unreadable
}

// Cut returns the part of a list that is in the window.
func Cut[T any](list []T, w Window) ([]T, error) {
	if w.Offset < 0 {
		return nil, fmt.Errorf("offset: expected at least 0, got %d", w.Offset)
	}
	list = list[min(w.Offset, len(list)):]
	if w.Limit == nil {
		return list, nil
	}
	if *w.Limit < 0 {
		return nil, fmt.Errorf("limit: expected at least 0, got %d", *w.Limit)
	}
	return list[:min(*w.Limit, len(list))], nil
}

// A memo holds a value for each node, until the node's record is replaced.
type memo[T any] []memoEntry[T]

type memoEntry[T any] struct {
	of    *crawl.Record
	value T
}

// at returns the node's value, and whether the caller has to work it out anew.
func (m *memo[T]) at(g *crawl.Graph, id crawl.ID) (entry *memoEntry[T], stale bool) {
	if missing := len(g.Nodes) - len(*m); missing > 0 {
		*m = append(*m, make(memo[T], missing)...)
	}
	entry = &(*m)[id]
	return entry, entry.of != g.Nodes[id].Record
}

// A latest holds one answer, until the question changes or the crawl grows.
// Scrolling asks the same question again and again.
type latest[K comparable, V any] struct {
	known   bool
	batches int
	key     K
	value   V
}

func (l *latest[K, V]) get(r *crawl.Reader, key K, compute func() (V, error)) (V, error) {
	if l.known && l.batches == len(r.Sealed) && l.key == key {
		return l.value, nil
	}
	value, err := compute()
	*l = latest[K, V]{err == nil, len(r.Sealed), key, value}
	return value, err
}
