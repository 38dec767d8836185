package flow_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"spinneret/core/clock"
	"spinneret/core/flow"
	"spinneret/core/taskqueue"
)

var errBoom = errors.New("boom")

func after(ms int, err error) func(context.Context) (int, error) {
	return func(ctx context.Context) (int, error) {
		if err := clock.Sleep(ctx, clock.Real{}, time.Duration(ms)*time.Millisecond); err != nil {
			return 0, err
		}
		return ms, err
	}
}

type each = func(context.Context, []int, func(context.Context, int) error) error

// forAll runs f for each way of iterating over six items, with how many that runs at once.
func forAll(t *testing.T, f func(t *testing.T, each each, width int)) {
	two := func(ctx context.Context, items []int, f func(context.Context, int) error) error {
		return flow.EachLimit(ctx, items, 2, f)
	}
	for width, each := range map[int]each{1: flow.EachSeries[int], 2: two, 6: flow.Each[int]} {
		t.Run(fmt.Sprint(width), func(t *testing.T) { synctest.Test(t, func(t *testing.T) { f(t, each, width) }) })
	}
}

func TestEachRunsAsManyAtOnceAsItMay(t *testing.T) {
	forAll(t, func(t *testing.T, each each, width int) {
		var sum atomic.Int64
		began := time.Now()
		err := each(t.Context(), []int{1, 2, 4, 8, 16, 32}, func(_ context.Context, n int) error {
			time.Sleep(time.Second)
			sum.Add(int64(n))
			return nil
		})
		if want := time.Duration(6/width) * time.Second; err != nil || sum.Load() != 63 || time.Since(began) != want {
			t.Errorf("%v, sum %d after %v; want 63 after %v", err, sum.Load(), time.Since(began), want)
		}
		if err := each(t.Context(), nil, nil); err != nil {
			t.Errorf("no items: %v", err)
		}
	})
}

func TestTheFirstErrorStopsTheRestAndWaitsForThem(t *testing.T) {
	forAll(t, func(t *testing.T, each each, width int) {
		var started, ended atomic.Int64
		err := each(t.Context(), []int{0, 1, 2, 3, 4, 5}, func(ctx context.Context, n int) error {
			started.Add(1)
			defer ended.Add(1)
			defer time.Sleep(time.Second)
			if n == 0 {
				return errBoom
			}
			<-ctx.Done()
			return errors.New("a later error")
		})
		if !errors.Is(err, errBoom) || started.Load() != int64(width) || ended.Load() != int64(width) {
			t.Errorf("%v, with %d started and %d ended", err, started.Load(), ended.Load())
		}
	})
}

func TestEachReportsAPanicAndACancellation(t *testing.T) {
	forAll(t, func(t *testing.T, each each, _ int) {
		explode := func(context.Context, int) error { panic("bug") }
		if _, ok := errors.AsType[*taskqueue.PanicError](each(t.Context(), []int{1}, explode)); !ok {
			t.Error("the panic was not returned")
		}
		ctx, cancel := context.WithCancelCause(t.Context())
		cancel(errBoom)
		if err := each(ctx, []int{1}, explode); !errors.Is(err, errBoom) {
			t.Errorf("cancelled: %v", err)
		}
	})
}

func TestEachLimitRefusesALimitOfZero(t *testing.T) {
	if err := flow.EachLimit(t.Context(), []int{1}, 0, nil); !errors.Is(err, flow.ErrLimit) {
		t.Error(err)
	}
}

func TestSeries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		got, err := flow.Series(t.Context(), after(30, nil), after(10, nil))
		if err != nil || !slices.Equal(got, []int{30, 10}) || time.Since(began) != 40*time.Millisecond {
			t.Errorf("%v, %v after %v", got, err, time.Since(began))
		}
		if got, err := flow.Series(t.Context(), after(1, errBoom), nil); got != nil || !errors.Is(err, errBoom) {
			t.Errorf("%v, %v", got, err)
		}
	})
}

func TestAFutureSettlesOnceAndOutlivesACancelledWait(t *testing.T) {
	future, settle := flow.NewFuture[int]()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := future.Await(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("unsettled: %v", err)
	}
	settle(1, nil)
	settle(2, errBoom)
	if got, err := future.Await(ctx); got != 1 || err != nil {
		t.Errorf("%d, %v", got, err)
	}
}

func TestThenPassesFailuresOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := t.Context()
		divide := func(_ context.Context, n int) (int, error) { return 10 / n, nil }
		if _, err := flow.Then(ctx, flow.Go(ctx, after(5, errBoom)), divide).Await(ctx); !errors.Is(err, errBoom) {
			t.Error(err)
		}
		_, err := flow.Then(ctx, flow.Go(ctx, after(0, nil)), divide).Await(ctx)
		if _, ok := errors.AsType[*taskqueue.PanicError](err); !ok {
			t.Error(err)
		}
	})
}

func TestAllFailsAtTheFirstFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, began := t.Context(), time.Now()
		_, err := flow.All(ctx, flow.Go(ctx, after(500, nil)), flow.Go(ctx, after(5, errBoom))).Await(ctx)
		if !errors.Is(err, errBoom) || time.Since(began) != 5*time.Millisecond {
			t.Errorf("%v after %v", err, time.Since(began))
		}
	})
}

func ExampleAll() {
	ctx := context.Background()
	both := flow.All(ctx, flow.Go(ctx, after(3, nil)), flow.Go(ctx, after(1, nil)))
	text := flow.Then(ctx, both, func(_ context.Context, values []int) (string, error) { return fmt.Sprint(values), nil })
	fmt.Println(text.Await(ctx))
	// Output: [3 1] <nil>
}
