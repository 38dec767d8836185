// Package workbench keeps crawls open, and puts questions to them one at a time.
package workbench

import (
	"context"
	"errors"
	"slices"
	"sync"

	"spinneret/core/crawl"
	"spinneret/core/report"
	"spinneret/core/search"
	"spinneret/core/store"
)

// maxOpen is enough to compare two crawls. A large one takes some 100 MB.
const maxOpen = 3

// A Shelf holds the crawls that were last asked about. It is safe for concurrent use.
type Shelf struct {
	store   store.Store
	breathe func(context.Context) error

	mu   sync.Mutex
	open []*Desk // The most recently used is last.

	// Text takes more memory than all the rest, so only the crawl last searched keeps it.
	searching sync.Mutex
	indexed   *report.Report
	index     search.Index
}

// A Desk is one open crawl.
type Desk struct {
	*report.Report
	id   string
	turn chan struct{} // Full while someone is using the desk.
}

// New returns a shelf whose long work calls breathe often.
func New(s store.Store, breathe func(context.Context) error) *Shelf {
	return &Shelf{store: s, breathe: breathe}
}

func (s *Shelf) desk(id string) *Desk {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := &Desk{id: id, turn: make(chan struct{}, 1)}
	if i := slices.IndexFunc(s.open, func(d *Desk) bool { return d.id == id }); i >= 0 {
		d = s.open[i]
		s.open = slices.Delete(s.open, i, i+1)
	} else if len(s.open) == maxOpen {
		s.open = slices.Delete(s.open, 0, 1)
	}
	s.open = append(s.open, d)
	return d
}

// Ask waits for its turn at a crawl, brings it up to date with the store, and calls question.
func Ask[R any](ctx context.Context, s *Shelf, id string, question func(*Desk) (R, error)) (answer R, _ error) {
	d := s.desk(id)
	select {
	case d.turn <- struct{}{}:
		defer func() { <-d.turn }()
	case <-ctx.Done():
		return answer, ctx.Err()
	}
	// An impatient caller does not throw away the reading that the next one needs.
	if err := s.catchUp(context.WithoutCancel(ctx), d); err != nil {
		return answer, err
	}
	if err := ctx.Err(); err != nil {
		return answer, err
	}
	return question(d)
}

func (s *Shelf) catchUp(ctx context.Context, d *Desk) error {
	if d.Report != nil {
		err := d.Refresh(ctx)
		if errors.Is(err, store.ErrNotFound) {
			d.Report = nil
		}
		return err
	}
	r, err := crawl.Open(ctx, s.store, d.id)
	if err == nil {
		d.Report = report.New(r, s.breathe)
	}
	return err
}
