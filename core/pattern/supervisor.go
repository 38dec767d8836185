package pattern

import (
	"context"
	"fmt"
	"sync/atomic"

	"spinneret/core/flow"
)

// maxRestarts ends a crawl whose actors keep failing, as restarts do not cure a bug.
const maxRestarts = 10

// A supervisor runs actors, and restarts those that panic.
type supervisor struct {
	actors   []process
	closers  []func()
	restarts atomic.Int64
}

// spawn adds an actor and returns its address. If it fails on a message, it is
// restarted with the rest of its mailbox once rescue has found that message a
// home. If rescue cannot, every actor stops.
func spawn[M any](s *supervisor, rescue func(M) bool, receive func(context.Context, M)) (tell func(M)) {
	inbox := newMailbox[M]()
	s.closers = append(s.closers, inbox.close)
	s.actors = append(s.actors, func(ctx context.Context) error {
		for {
			var current M
			err := flow.Try(func() error {
				for current = range inbox.messages(ctx) {
					receive(ctx, current)
				}
				return nil
			})
			switch {
			case err == nil || !rescue(current):
				return err
			case s.restarts.Add(1) > maxRestarts:
				return fmt.Errorf("gave up after %d restarts: %w", maxRestarts, err)
			}
		}
	})
	return inbox.send
}

// escalate is the rescue of an actor whose state may be half changed.
func escalate[M any](M) bool { return false }

func (s *supervisor) run(ctx context.Context) error { return flow.Each(ctx, s.actors, run) }

func (s *supervisor) stop() {
	for _, closeMailbox := range s.closers {
		closeMailbox()
	}
}
