//go:build js && wasm

package main

import (
	"context"
	"sync"

	"spinneret/core/crawl"
	"spinneret/core/race"
	"spinneret/core/store"
)

// A lab keeps the last site and crawl that were asked for, since a race asks once for each lane.
type lab struct {
	store store.Store

	mu     sync.Mutex // One call at a time: a simulation needs the scheduler to itself.
	reader *crawl.Reader
	site   *race.Site
	setup  race.Setup // Of site.
}

// urls begins a race. It fixes the site, which for a running crawl would otherwise grow between lanes.
func (l *lab) urls(ctx context.Context, setup race.Setup) ([]string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.site = nil
	if err := l.prepare(ctx, setup); err != nil {
		return nil, err
	}
	return l.site.URLs, nil
}

func (l *lab) lane(ctx context.Context, request race.Request) (race.Lane, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.prepare(ctx, request.Setup); err != nil {
		return race.Lane{}, err
	}
	settle, done := newSettle()
	defer done()
	return race.Run(ctx, settle, l.site, request)
}

func (l *lab) record(ctx context.Context, id string) (race.Recording, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.read(ctx, id); err != nil {
		return race.Recording{}, err
	}
	return race.Record(l.reader), nil
}

func (l *lab) prepare(ctx context.Context, setup race.Setup) (err error) {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case l.site != nil && l.setup == setup:
		return nil
	case setup.Crawl == "":
		l.site, err = race.Generate(setup)
	default:
		if err = l.read(ctx, setup.Crawl); err != nil {
			return err
		}
		l.site, err = race.Replay(l.reader)
	}
	l.setup = setup
	return err
}

func (l *lab) read(ctx context.Context, id string) (err error) {
	if l.reader != nil && l.reader.Summary.ID == id {
		return l.reader.Refresh(ctx)
	}
	l.reader, err = crawl.Open(ctx, l.store, id)
	return err
}
