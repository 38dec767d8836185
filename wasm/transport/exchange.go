//go:build js && wasm

package transport

import (
	"context"
	"io"
	"time"

	"spinneret/wasm/bridge"
)

// A stream whose chunks are always ready runs on microtasks alone, and would
// keep a pause or a cancel from being heard.
const readBudget = 30 * time.Millisecond

// Freeing a chunk takes several calls, so a small one waits for the collector.
const worthFreeing = 32 << 10

// An exchange is one browser fetch whose head has arrived. It reads as the body.
type exchange struct {
	response bridge.Value

	ctx        context.Context
	controller bridge.Value
	breathe    func(context.Context) error
	reader     bridge.Value
	ended      bool // The browser has delivered the whole body.

	chunk      bridge.Value
	size, used int // Of chunk.
}

// start fetches url with no cookies and no cache. The caller closes the result.
func start(ctx context.Context, url string, init bridge.Object) (*exchange, error) {
	e := &exchange{ctx: ctx, controller: bridge.Global("AbortController").New()}
	init["signal"], init["credentials"], init["cache"] = e.controller.Get("signal"), "omit", "no-store"
	e.response = bridge.Self().Call("fetch", url, init).Await(ctx)
	if err := e.response.Err(); err != nil {
		e.Close()
		return nil, err
	}
	e.breathe = bridge.Breather(readBudget)
	if body := e.response.Get("body"); body.Truthy() && e.response.Get("status").Int() != 204 { // Chromium gives even a 204 a stream.
		e.reader = body.Call("getReader")
	} else {
		e.ended = true
	}
	return e, nil
}

// Read copies straight from the browser's chunk into p.
func (e *exchange) Read(p []byte) (int, error) {
	for e.used == e.size {
		if err := e.nextChunk(); err != nil {
			return 0, err
		}
	}
	n, part := min(len(p), e.size-e.used), e.chunk
	if n < e.size {
		part = e.chunk.Call("subarray", e.used, e.used+n)
	}
	if _, err := part.AppendTo(p[:0]); err != nil {
		return 0, err
	}
	if e.used += n; e.used == e.size && e.size >= worthFreeing {
		e.chunk.Free()
	}
	return n, nil
}

func (e *exchange) nextChunk() error {
	if e.ended {
		return io.EOF
	}
	if err := e.breathe(e.ctx); err != nil {
		return err
	}
	result := e.reader.Call("read").Await(e.ctx)
	if err := result.Err(); err != nil {
		return err
	}
	e.chunk = result.Get("value")
	if e.ended = !e.chunk.Truthy(); e.ended {
		return io.EOF
	}
	e.size, e.used = e.chunk.Get("length").Int(), 0
	return nil
}

// Close aborts whatever is left of the download.
func (e *exchange) Close() error {
	if e.ended {
		return nil
	}
	return e.controller.Call("abort").Err()
}
