//go:build js && wasm

// Patterns is the pattern lab's program. In a worker it runs races. Started on
// the page itself, it only parses, to show what that does to the frame rate.
package main

import (
	"context"
	"sync"
	"time"

	"spinneret/core/race"
	"spinneret/wasm/bridge"
	"spinneret/wasm/idb"
)

// yieldBudget leaves half of a 60 Hz frame for drawing.
const yieldBudget = 8 * time.Millisecond

func main() {
	heavy := sync.OnceValue(race.NewHeavySite)
	if export := bridge.Global("spinneretExport"); export.Truthy() {
		parse, _ := bridge.Func(func(args []bridge.Value) any {
			between := context.Context.Err
			if args[1].Truthy() {
				between = bridge.Breather(yieldBudget)
			}
			promise, resolve, reject := bridge.Deferred()
			go func() {
				if links, err := heavy().Parse(context.Background(), args[0].Int(), between); err != nil {
					reject.Invoke(bridge.Global("Error").New(err.Error()))
				} else {
					resolve.Invoke(links)
				}
			}()
			return promise
		})
		export.Invoke(bridge.Object{"parse": parse})
		select {}
	}

	l := &lab{store: idb.New(idb.Default)}
	bridge.Serve(map[string]bridge.Handler{
		"urls":     bridge.Method(l.urls),
		"lane":     bridge.Method(l.lane),
		"record":   bridge.Method(l.record),
		"listings": bridge.Method(func(_ context.Context, e race.Entrant) ([]race.Listing, error) { return race.Listings(e) }),
		"parse": bridge.Method(func(ctx context.Context, pages int) (int, error) {
			return heavy().Parse(ctx, pages, context.Context.Err)
		}),
	})
}
