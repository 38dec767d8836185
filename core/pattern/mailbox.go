package pattern

import (
	"context"
	"iter"
	"sync"
)

// A mailbox is a channel with no bound, so a sender never waits. It has one reader.
type mailbox[M any] struct {
	mu      sync.Mutex
	arrived sync.Cond
	unread  []M
	closed  bool
}

func newMailbox[M any]() *mailbox[M] {
	m := new(mailbox[M])
	m.arrived.L = &m.mu
	return m
}

func (m *mailbox[M]) send(message M) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unread = append(m.unread, message)
	m.arrived.Signal()
}

func (m *mailbox[M]) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
	m.arrived.Signal()
}

// messages yields what is sent, in order, until the mailbox is closed or ctx ends.
func (m *mailbox[M]) messages(ctx context.Context) iter.Seq[M] {
	return func(yield func(M) bool) {
		defer context.AfterFunc(ctx, m.close)()
		for {
			if message, ok := m.next(); !ok || ctx.Err() != nil || !yield(message) {
				return
			}
		}
	}
}

func (m *mailbox[M]) next() (message M, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for len(m.unread) == 0 && !m.closed {
		m.arrived.Wait()
	}
	if m.closed {
		return message, false
	}
	message = m.unread[0]
	clear(m.unread[:1])
	m.unread = m.unread[1:]
	return message, true
}
