//go:build js && wasm

// Export is the program that writes one export, or reads one WARC. The page
// starts it for that job and ends it afterwards, which gives all its memory back.
package main

import (
	"context"
	"io"
	"runtime/debug"
	"time"

	"github.com/andybalholm/brotli"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/export"
	"spinneret/core/export/restore"
	"spinneret/core/export/warc"
	"spinneret/wasm/bridge"
	"spinneret/wasm/idb"
)

type none = struct{}

// An upload is a file that the page holds, and the id of the crawl to make of it.
type upload struct {
	ID   string `json:"id"`
	Size int    `json:"size"`
}

// Little stays live during an export, so by default the collector would run all
// the time. It may let the heap grow threefold, but not far past the limit.
const (
	heapGrowth  = 200
	memoryLimit = 128 << 20
)

func main() {
	debug.SetGCPercent(heapGrowth)
	debug.SetMemoryLimit(memoryLimit)
	store, progress := idb.New(idb.Default), new(reporter)
	in := &inlet{chunks: make(chan []byte, 1), tell: progress.tell}
	var out *outlet
	bridge.Serve(map[string]bridge.Handler{
		"prepare": bridge.Method(func(ctx context.Context, request export.Request) (export.Label, error) {
			e, err := export.Prepare(ctx, store, request, progress.tell)
			if err != nil {
				return export.Label{}, err
			}
			out = startOutlet(e)
			return e.Label, nil
		}),
		"read": bridge.Method(func(context.Context, none) ([]byte, error) { return out.next() }),
		"import": bridge.Method(func(ctx context.Context, u upload) (crawl.Summary, error) {
			archive, err := warc.NewReader(in.open(u.Size), func(r io.Reader) io.Reader { return brotli.NewReader(r) })
			if err != nil {
				return crawl.Summary{}, err
			}
			return restore.Import(ctx, store, clock.Real{}, u.ID, archive)
		}),
		"feed": bridge.MethodWithBytes(func(_ context.Context, _ none, chunk []byte) (none, error) {
			in.chunks <- chunk
			return none{}, nil
		}),
	})
}

// A reporter sends progress to the page, no more often than it can be seen.
type reporter struct {
	last time.Time
	step int // Progress in a thousandth part, at the last look at the clock.
}

func (r *reporter) tell(p export.Progress) {
	// Reading the clock is a call into JavaScript, too slow for every row.
	if step := p.Done * 1000 / max(p.Total, 1); step != r.step {
		if r.step = step; p.Done == p.Total || time.Since(r.last) > 100*time.Millisecond {
			r.last = time.Now()
			bridge.Emit("progress", p)
		}
	}
}
