//go:build js && wasm

package main

import (
	"context"

	"spinneret/core/taskqueue"
	"spinneret/wasm/bridge"
)

// newQueue returns the methods of a new TaskQueue. They last until release is called.
func newQueue(limit int) bridge.Object {
	queue := taskqueue.New(context.Background(), limit, func(ctx context.Context, s step) error {
		_ = runForEffect(ctx, s) // A task's error goes to whoever pushed it.
		return nil
	})
	var releases []func()
	method := func(f func(args []bridge.Value)) bridge.Value {
		fn, release := bridge.Func(func(args []bridge.Value) any { f(args); return nil })
		releases = append(releases, release)
		return fn
	}
	return bridge.Object{
		"push":     method(func(args []bridge.Value) { queue.Push(args[0]) }),
		"pause":    method(func([]bridge.Value) { queue.Pause() }),
		"resume":   method(func([]bridge.Value) { queue.Resume() }),
		"cancel":   method(func([]bridge.Value) { queue.Cancel() }),
		"setLimit": method(func(args []bridge.Value) { queue.SetLimit(args[0].Int()) }),
		"wait": method(func(args []bridge.Value) {
			go func() {
				_ = queue.Wait(context.Background()) // Only a cancellation, which the caller knows of.
				args[0].Invoke()
			}()
		}),
		"release": method(func([]bridge.Value) {
			for _, release := range releases {
				release()
			}
		}),
	}
}
