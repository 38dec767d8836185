//go:build js && wasm

package main

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"spinneret/core/race"
	"spinneret/wasm/bridge"
)

// newSettle returns this program's synctest.Wait. There is one thread, so when no
// other goroutine is runnable, all are blocked. The collector could park one that
// has work to do, so until done is called it runs only between events.
func newSettle() (_ race.Settle, done func()) {
	const choreEvery, leastHeap = 1024, 48 << 20
	runnable := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/live:bytes"}}
	percent, breathe, calls := debug.SetGCPercent(-1), bridge.Breather(30*time.Millisecond), 0

	return func(ctx context.Context) error {
		for {
			runtime.Gosched()
			if metrics.Read(runnable); runnable[0].Value.Uint64() == 0 {
				break
			}
		}
		if calls++; calls%choreEvery != 0 {
			return ctx.Err()
		}
		if metrics.Read(heap); heap[0].Value.Uint64() > leastHeap+2*heap[1].Value.Uint64() {
			runtime.GC()
		}
		return breathe(ctx) // The page may have moved on to another race.
	}, func() { debug.SetGCPercent(percent) }
}
