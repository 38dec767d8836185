//go:build js && wasm

// Package pool parses documents in Web Workers, so that parsing uses other
// cores, and so that a parse that hangs or crashes costs only its own page.
package pool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"spinneret/core/document"
	"spinneret/core/spider"
	"spinneret/wasm/bridge"
)

// A batch is what one message carries. Larger ones cost less each, and smaller
// ones spread better over the workers.
const (
	batchDocuments = 64
	batchBytes     = 1 << 20
	// A message costs more than a small page does to parse. While pages come
	// faster than they are answered, one that would go alone waits for more.
	linger = 8 * time.Millisecond
)

// A Pool is a spider.Parser. Its workers live as long as the engine does.
type Pool struct {
	tasks   chan *task
	pending int // Tasks submitted and not yet answered.

	mu sync.Mutex // Held while the full parser loads.
	// module is what the workers run: the engine's own, until a document needs the full parser.
	module *bridge.Value
	full   bool
}

type task struct {
	ctx    context.Context
	input  document.Input
	result document.Result
	err    error
	done   chan struct{}
}

// New starts size workers.
func New(size int) *Pool {
	p := &Pool{tasks: make(chan *task, 1024), module: new(bridge.Global("wasmModule"))}
	for range size {
		w := new(worker)
		w.start(p.module)
		go p.feed(w)
	}
	return p
}

// Parse implements spider.Parser.
func (p *Pool) Parse(ctx context.Context, in document.Input) (document.Result, error) {
	result, err := p.submit(ctx, in)
	if !errors.Is(err, document.ErrSlim) {
		return result, err
	}
	if err := p.loadFull(ctx); err != nil {
		return result, fmt.Errorf("%w: loading parser.wasm: %w", spider.ErrNoParser, err)
	}
	return p.submit(ctx, in)
}

func (p *Pool) loadFull(ctx context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.full {
		return nil
	}
	bytes := bridge.Self().Call("fetch", "parser.wasm").Await(ctx).Call("arrayBuffer").Await(ctx)
	module := bridge.Global("WebAssembly").Call("compile", bytes).Await(ctx)
	if module.Err() == nil {
		p.module, p.full = &module, true
	}
	return module.Err()
}

func (p *Pool) submit(ctx context.Context, in document.Input) (document.Result, error) {
	t := &task{ctx: ctx, input: in, done: make(chan struct{})}
	p.pending++
	defer func() { p.pending-- }()
	p.tasks <- t
	select {
	case <-t.done:
		return t.result, t.err
	case <-ctx.Done():
		return document.Result{}, ctx.Err()
	}
}

func (p *Pool) gather(first *task) []*task {
	batch, size := []*task{first}, len(first.input.Body)
	if p.pending > 1 && len(p.tasks) == 0 && size < batchBytes/8 {
		time.Sleep(linger)
	}
	for len(p.tasks) > 0 && len(batch) < batchDocuments && size < batchBytes {
		t := <-p.tasks
		batch, size = append(batch, t), size+len(t.input.Body)
	}
	return batch
}

// feed gives one worker whatever is waiting, each time that it is free.
func (p *Pool) feed(w *worker) {
	for first := range p.tasks {
		batch := slices.DeleteFunc(p.gather(first), func(t *task) bool { return t.ctx.Err() != nil })
		if len(batch) == 0 || w.parse(p.module, batch) == nil {
			continue
		}
		// Any of them may be to blame, or none. Each gets one more attempt, alone.
		for _, t := range batch {
			if err := w.parse(p.module, []*task{t}); err != nil {
				if t.err = err; !errors.Is(err, spider.ErrNoParser) {
					t.err = fmt.Errorf("on two attempts, the parser worker %w", err)
				}
				close(t.done)
			}
		}
	}
}
