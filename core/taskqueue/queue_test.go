package taskqueue

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestLimitHoldsWhenTasksPushTasksAndFail(t *testing.T) {
	for seed := range uint64(50) {
		synctest.Test(t, func(t *testing.T) {
			limit := 1 + int(seed%7)
			var running, ran, peak atomic.Int64
			var q *Queue[int]
			q = New(t.Context(), limit, func(_ context.Context, n int) error {
				now := running.Add(1)
				defer running.Add(-1)
				if now > int64(limit) {
					t.Errorf("%d running with a limit of %d", now, limit)
				} else if now == int64(limit) {
					peak.Store(now)
				}
				ran.Add(1)
				if n < 64 {
					q.Push(2*n, 2*n+1)
				}
				random := rand.New(rand.NewPCG(seed, uint64(n)))
				time.Sleep(time.Duration(1+random.IntN(9)) * time.Millisecond)
				switch random.IntN(6) {
				case 0:
					panic("boom")
				case 1:
					runtime.Goexit()
				case 2:
					return errors.ErrUnsupported
				}
				return nil
			})
			q.Push(1)
			err := q.Wait(t.Context())
			if _, panicked := errors.AsType[*PanicError](err); !panicked || !errors.Is(err, errors.ErrUnsupported) {
				t.Errorf("Wait = %v, want both kinds of error", err)
			}
			if ran.Load() != 127 || peak.Load() != int64(limit) {
				t.Errorf("ran %d of 127, peak %d of %d", ran.Load(), peak.Load(), limit)
			}
		})
	}
}

func TestPauseResumeLimitAndCancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		finish := make(chan struct{})
		q := New(t.Context(), 2, func(ctx context.Context, _ int) error {
			select {
			case <-finish:
			case <-ctx.Done():
			}
			return nil
		})
		expect := func(step string, wantWaiting, wantRunning int) {
			t.Helper()
			synctest.Wait()
			if waiting, running := q.Len(); waiting != wantWaiting || running != wantRunning {
				t.Fatalf("after %s: %d waiting and %d running, want %d and %d", step, waiting, running, wantWaiting, wantRunning)
			}
		}
		q.Push(make([]int, 10)...)
		expect("push", 8, 2)
		q.Pause()
		finish <- struct{}{}
		expect("pause", 8, 1)
		q.Resume()
		expect("resume", 7, 2)
		q.SetLimit(4)
		expect("raising the limit", 5, 4)
		q.SetLimit(1)
		finish <- struct{}{}
		expect("lowering the limit", 5, 3)

		impatient, stop := context.WithTimeout(t.Context(), time.Second)
		defer stop()
		if err := q.Wait(impatient); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("Wait = %v, want the deadline", err)
		}
		q.Cancel()
		q.Push(1)
		expect("cancel", 0, 0)
		if err := q.Wait(t.Context()); !errors.Is(err, context.Canceled) {
			t.Fatalf("Wait = %v, want cancelled", err)
		}
	})
}
