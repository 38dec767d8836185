//go:build js && wasm

package main

import (
	"bytes"
	"context"

	"spinneret/core/export"
)

// An outlet hands an export to the page a chunk at a time. The export waits in
// Write until the page asks for more.
type outlet struct {
	chunks chan []byte
	err    error // Set before chunks is closed.
}

func startOutlet(e *export.Export) *outlet {
	o := &outlet{chunks: make(chan []byte)}
	go func() {
		defer close(o.chunks)
		o.err = e.Stream(context.Background(), o) // The page cancels by ending the worker.
	}()
	return o
}

func (o *outlet) Write(p []byte) (int, error) {
	if len(p) > 0 {
		o.chunks <- bytes.Clone(p)
	}
	return len(p), nil
}

// next returns the next chunk, or no bytes at the end.
func (o *outlet) next() ([]byte, error) {
	if chunk, open := <-o.chunks; open {
		return chunk, nil
	}
	return []byte{}, o.err
}
