//go:build js && wasm

// Package pool parses documents in Web Workers, so that parsing uses other
// cores, and so that a parse that hangs or crashes costs only its own page.
package pool

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"spinneret/core/document"
	"spinneret/core/spider"
)

// A batch is what one message carries. Larger ones cost less each, and smaller
// ones spread better over the workers.
const (
	batchDocuments = 64
	batchBytes     = 1 << 20
)

// A Pool is a spider.Parser. Its workers live as long as the engine does.
type Pool struct{ tasks chan *task }

type task struct {
	ctx    context.Context
	input  document.Input
	result document.Result
	err    error
	done   chan struct{}
}

// New starts size workers.
func New(size int) *Pool {
	p := &Pool{tasks: make(chan *task, 1024)}
	for range size {
		go p.feed(spawn())
	}
	return p
}

// Parse implements spider.Parser.
func (p *Pool) Parse(ctx context.Context, in document.Input) (document.Result, error) {
	t := &task{ctx: ctx, input: in, done: make(chan struct{})}
	p.tasks <- t
	select {
	case <-t.done:
		return t.result, t.err
	case <-ctx.Done():
		return document.Result{}, ctx.Err()
	}
}

// feed gives one worker whatever is waiting, each time that it is free.
func (p *Pool) feed(w *worker) {
	for first := range p.tasks {
		batch, size := []*task{first}, len(first.input.Body)
		for len(p.tasks) > 0 && len(batch) < batchDocuments && size < batchBytes {
			t := <-p.tasks
			batch, size = append(batch, t), size+len(t.input.Body)
		}
		batch = slices.DeleteFunc(batch, func(t *task) bool { return t.ctx.Err() != nil })
		if len(batch) == 0 || w.parse(batch) == nil {
			continue
		}
		// Any of them may be to blame, or none. Each gets one more attempt, alone.
		for _, t := range batch {
			if err := w.parse([]*task{t}); err != nil {
				if t.err = err; !errors.Is(err, spider.ErrNoParser) {
					t.err = fmt.Errorf("on two attempts, the parser worker %w", err)
				}
				close(t.done)
			}
		}
	}
}
