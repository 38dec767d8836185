//go:build js && wasm

// Workbench is the program that answers questions about stored and running crawls.
package main

import (
	"context"
	"runtime"
	"runtime/debug"
	"time"

	"spinneret/core/compare"
	"spinneret/core/fields"
	"spinneret/core/preview"
	"spinneret/core/report"
	"spinneret/core/search"
	"spinneret/core/sitegraph"
	"spinneret/core/workbench"
	"spinneret/wasm/bridge"
	"spinneret/wasm/idb"
)

type (
	desk = workbench.Desk
	none = struct{}
)

// A call is a question about one crawl.
type call[A any] struct {
	ID       string `json:"id"`
	Argument A      `json:"argument"`
	Listener string `json:"listener"` // The event on which the caller wants progress, if it does.
}

// progress returns a function that tells the caller how far the work is, ten times a second.
func (c *call[A]) progress() func(done, total int) {
	last := time.Now()
	return func(done, total int) {
		if c.Listener != "" && (done == total || time.Since(last) > 100*time.Millisecond) {
			bridge.Emit(c.Listener, workbench.Progress{Done: done, Total: total})
			last = time.Now()
		}
	}
}

type comparison struct {
	compare.Query
	Before string `json:"before"`
}

// ask makes a handler of a desk's method.
func ask[A, R any](s *workbench.Shelf, method func(*desk, context.Context, A) (R, error)) bridge.Handler {
	return bridge.Method(func(ctx context.Context, c call[A]) (R, error) {
		return workbench.Ask(ctx, s, c.ID, func(d *desk) (R, error) { return method(d, ctx, c.Argument) })
	})
}

// askPlain is ask for a method with no argument.
func askPlain[R any](s *workbench.Shelf, method func(*desk, context.Context) (R, error)) bridge.Handler {
	return ask(s, func(d *desk, ctx context.Context, _ none) (R, error) { return method(d, ctx) })
}

// askReport is ask for a function of a report.
func askReport[A, R any](s *workbench.Shelf, f func(context.Context, *report.Report, A) (R, error)) bridge.Handler {
	return ask(s, func(d *desk, ctx context.Context, argument A) (R, error) { return f(ctx, d.Report, argument) })
}

func main() {
	// Memory never shrinks, so a large heap may grow by a quarter before it is collected, and a small one by more.
	debug.SetGCPercent(25)
	defer runtime.KeepAlive(bridge.Ballast(64 << 20))
	s := workbench.New(idb.New(idb.Default), bridge.Breather(20*time.Millisecond))
	bridge.Serve(map[string]bridge.Handler{
		"table":     ask(s, (*desk).Table),
		"overview":  askPlain(s, (*desk).Overview),
		"problems":  ask(s, (*desk).Problems),
		"tallies":   askPlain(s, (*desk).Tallies),
		"suspects":  askPlain(s, (*desk).Suspects),
		"unchecked": ask(s, (*desk).Unchecked),
		"detail":    ask(s, (*desk).Detail),
		"linksIn":   ask(s, (*desk).LinksIn),
		"linksOut":  ask(s, (*desk).LinksOut),
		"source":    ask(s, (*desk).Source),
		"try":       ask(s, (*desk).Try),
		"preview":   askReport(s, preview.Build),
		"map":       askReport(s, sitegraph.Build),
		"body": ask(s, func(d *desk, ctx context.Context, url string) ([]byte, error) {
			_, body, err := d.Stored(ctx, url)
			return body, err
		}),
		"search": bridge.Method(func(ctx context.Context, c call[search.Query]) (search.Hits, error) {
			return s.Search(ctx, c.ID, c.Argument, c.progress())
		}),
		"compare": bridge.Method(func(ctx context.Context, c call[comparison]) (compare.Comparison, error) {
			return s.Compare(ctx, c.Argument.Before, c.ID, c.Argument.Query)
		}),
		"checkFields": bridge.Method(func(_ context.Context, c call[map[string]string]) (none, error) {
			_, err := fields.Compile(c.Argument)
			return none{}, err
		}),
		"extract": bridge.Method(func(ctx context.Context, c call[map[string]string]) (none, error) {
			return none{}, s.Extract(ctx, c.ID, c.Argument, c.progress())
		}),
	})
}
