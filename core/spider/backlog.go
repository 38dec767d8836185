package spider

import (
	"context"
	"sync"
)

// A load is an amount of downloaded work.
type load struct{ pages, bytes int }

func (l load) plus(m load) load { return load{l.pages + m.pages, l.bytes + m.bytes} }

func (l load) reaches(limit load) bool { return l.pages >= limit.pages || l.bytes >= limit.bytes }

// The backlog is the one bound on the pipeline: all that has been downloaded and
// not yet parsed, committed and consumed. While it is full no request starts.
type backlog struct {
	mu   sync.Mutex
	held load
	room chan struct{} // Closed when some of it is released.
}

var maxBacklog = load{512, 32 << 20}

func newBacklog() *backlog { return &backlog{room: make(chan struct{})} }

func (b *backlog) wait(ctx context.Context) error {
	for ctx.Err() == nil {
		b.mu.Lock()
		full, room := b.held.reaches(maxBacklog), b.room
		b.mu.Unlock()
		if !full {
			break
		}
		select {
		case <-room:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

func (b *backlog) add(l load) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held = b.held.plus(l)
}

func (b *backlog) release(l load) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held = b.held.plus(load{-l.pages, -l.bytes})
	close(b.room)
	b.room = make(chan struct{})
}
