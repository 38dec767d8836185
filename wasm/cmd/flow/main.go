//go:build js && wasm

// Flow gives the page core/flow and the TaskQueue. www/src/api/flow.ts is the
// other end. Go decides what runs when, and never looks inside a value or an error.
package main

import (
	"context"
	"errors"

	"spinneret/core/flow"
	"spinneret/wasm/bridge"
)

type (
	// An outcome is the JavaScript object {ok, value}.
	outcome = bridge.Value
	// A step is a JavaScript function of an AbortSignal and an input, which promises an outcome.
	step = bridge.Value
)

func main() {
	bridge.Global("spinneretExport").Invoke(bridge.Object{
		"series": helper(func(ctx context.Context, args []bridge.Value) (any, error) {
			var tasks []func(context.Context) (any, error)
			for _, s := range args[0].Items() {
				tasks = append(tasks, func(ctx context.Context) (any, error) { return run(ctx, s, nil) })
			}
			return flow.Series(ctx, tasks...)
		}),
		"eachSeries": helper(func(ctx context.Context, args []bridge.Value) (any, error) {
			return []any{}, flow.EachSeries(ctx, args[0].Items(), runForEffect)
		}),
		"each": helper(func(ctx context.Context, args []bridge.Value) (any, error) {
			return []any{}, flow.Each(ctx, args[0].Items(), runForEffect)
		}),
		"eachLimit": helper(func(ctx context.Context, args []bridge.Value) (any, error) {
			return []any{}, flow.EachLimit(ctx, args[0].Items(), args[1].Int(), runForEffect)
		}),
		"chain": helper(func(ctx context.Context, args []bridge.Value) (any, error) {
			next := flow.Then(ctx, adopt(ctx, args[0]), func(ctx context.Context, before any) (any, error) {
				return run(ctx, args[1], before)
			})
			last, err := next.Await(context.WithoutCancel(ctx))
			return []any{last}, err
		}),
		"all": helper(func(ctx context.Context, args []bridge.Value) (any, error) {
			var futures []*flow.Future[any]
			for _, promise := range args[0].Items() {
				futures = append(futures, adopt(ctx, promise))
			}
			return flow.All(ctx, futures...).Await(ctx)
		}),
		"queue": exported(func(args []bridge.Value) any { return newQueue(args[0].Int()) }),
	})
	select {}
}

func exported(f func(args []bridge.Value) any) bridge.Value {
	fn, _ := bridge.Func(f)
	return fn
}

// A failure carries an outcome that is not ok through Go, as an error.
type failure struct{ outcome }

func (failure) Error() string { return "a JavaScript task failed" }

// helper exports f as a function of an AbortSignal and f's arguments. It promises
// the first failed outcome, or one whose value is the array of outcomes that f returns.
func helper(f func(context.Context, []bridge.Value) (any, error)) bridge.Value {
	return exported(func(args []bridge.Value) any {
		signal := args[0]
		ctx, cancel := context.WithCancel(context.Background())
		onAbort, release := bridge.Func(func([]bridge.Value) any { cancel(); return nil })
		if signal.Call("addEventListener", "abort", onAbort); signal.Get("aborted").Truthy() {
			cancel()
		}
		promise, resolve, _ := bridge.Deferred()
		go func() {
			defer cancel()
			defer release()
			defer signal.Call("removeEventListener", "abort", onAbort)
			outcomes, err := f(ctx, args[1:])
			if failed, ok := errors.AsType[failure](err); ok {
				resolve.Invoke(failed.outcome)
			} else if err != nil {
				resolve.Invoke(bridge.Object{"ok": false, "value": reason(signal, err)})
			} else {
				resolve.Invoke(bridge.Object{"ok": true, "value": outcomes})
			}
		}()
		return promise
	})
}

func reason(signal bridge.Value, err error) bridge.Value {
	if signal.Get("aborted").Truthy() {
		return signal.Get("reason")
	}
	return bridge.Global("Error").New(err.Error())
}

// run calls a step and waits for it. If ctx ends first, the step's signal is aborted.
func run(ctx context.Context, s step, input any) (any, error) {
	controller := bridge.Global("AbortController").New()
	result := s.Invoke(controller.Get("signal"), input).Await(ctx)
	if result.Err() != nil {
		controller.Call("abort")
	}
	return check(result)
}

func runForEffect(ctx context.Context, s step) error {
	_, err := run(ctx, s, nil)
	return err
}

// adopt returns the future of a promised outcome.
func adopt(ctx context.Context, promise bridge.Value) *flow.Future[any] {
	return flow.Go(ctx, func(ctx context.Context) (any, error) { return check(promise.Await(ctx)) })
}

func check(result outcome) (any, error) {
	if result.Err() == nil && !result.Get("ok").Truthy() {
		return nil, failure{result}
	}
	return result, result.Err()
}
