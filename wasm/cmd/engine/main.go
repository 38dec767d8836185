//go:build js && wasm

// Engine is the program that crawls. It starts more copies of itself as parsers.
package main

import (
	"context"
	"os"
	"runtime"
	"slices"
	"time"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/engine"
	"spinneret/core/fetch"
	"spinneret/core/seeds"
	"spinneret/core/spider"
	"spinneret/wasm/bridge"
	"spinneret/wasm/idb"
	"spinneret/wasm/pool"
	"spinneret/wasm/transport"
)

type none = struct{}

func main() {
	if slices.Contains(os.Args, pool.Role) {
		pool.Serve()
	}
	defer runtime.KeepAlive(bridge.Ballast(48 << 20))
	store := idb.New(idb.Default)
	transports := transport.New(store.NewSpool)
	cores := bridge.Global("navigator").Get("hardwareConcurrency").Int()
	e := engine.New(spider.Env{
		Store:  store,
		Parser: pool.New(min(max(cores-1, 2), 4)),
		Clock:  clock.Real{},
		Yield:  bridge.Breather(20 * time.Millisecond),
		Fetcher: func(ctx context.Context, mode crawl.Transport) (fetch.Fetcher, error) {
			return transports.For(ctx, string(mode))
		},
	}, func(commit engine.Commit) { bridge.Emit("commit", commit) })

	// A program that crawls at once has no time to gain.
	time.AfterFunc(100*time.Millisecond, func() { _, _ = e.Rehearse() })

	bridge.Serve(map[string]bridge.Handler{
		"run":       bridge.Method(e.Run),
		"pause":     bridge.Method(e.Pause),
		"cancel":    bridge.Method(e.Cancel),
		"describe":  bridge.Method(e.Describe),
		"shareable": bridge.Method(engine.Shareable),
		"list":      bridge.Method(func(ctx context.Context, _ none) ([]crawl.Summary, error) { return e.List(ctx) }),
		"remove":    bridge.Method(func(ctx context.Context, id string) (none, error) { return none{}, e.Remove(ctx, id) }),
		"discard":   bridge.Method(func(ctx context.Context, id string) (none, error) { return none{}, e.Discard(ctx, id) }),
		"consumed": bridge.Method(func(_ context.Context, receipt int) (none, error) {
			e.Consumed(receipt)
			return none{}, nil
		}),
		"setup": bridge.Method(func(ctx context.Context, _ none) (engine.Setup, error) {
			return engine.Setup{Defaults: crawl.Defaults(), Relay: transports.HasRelay(ctx)}, nil
		}),
		"seeds": bridge.MethodWithBytes(func(_ context.Context, _ none, data []byte) ([]string, error) { return seeds.Parse(data) }),
	})
}
