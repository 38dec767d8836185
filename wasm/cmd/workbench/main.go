//go:build js && wasm

// Workbench is the program that answers questions about stored and running crawls.
package main

import (
	"context"
	"time"

	"spinneret/core/report"
	"spinneret/core/workbench"
	"spinneret/wasm/bridge"
	"spinneret/wasm/idb"
)

// A call is a question about one crawl.
type call[A any] struct {
	ID       string `json:"id"`
	Argument A      `json:"argument"`
}

// ask makes a handler of a desk's method.
func ask[A, R any](s *workbench.Shelf, method func(*workbench.Desk, context.Context, A) (R, error)) bridge.Handler {
	return bridge.Method(func(ctx context.Context, c call[A]) (R, error) {
		return workbench.Ask(ctx, s, c.ID, func(d *workbench.Desk) (R, error) { return method(d, ctx, c.Argument) })
	})
}

func main() {
	s := workbench.New(idb.New(idb.Default), bridge.Breather(20*time.Millisecond))
	bridge.Serve(map[string]bridge.Handler{
		"table":    ask[report.Query](s, (*workbench.Desk).Table),
		"problems": ask(s, (*workbench.Desk).Problems),
		"suspects": ask(s, (*workbench.Desk).Suspects),
		"body": ask(s, func(d *workbench.Desk, ctx context.Context, url string) ([]byte, error) {
			_, body, err := d.Stored(ctx, url)
			return body, err
		}),
	})
}
