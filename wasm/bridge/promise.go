//go:build js && wasm

package bridge

import (
	"context"
	"time"
)

// An Error is something that JavaScript threw or rejected with.
type Error struct{ Name, Message string }

func (e *Error) Error() string { return e.Name + ": " + e.Message }

// AsError turns a thrown value into a Go error.
func (v Value) AsError() error {
	if !v.Get("name").Truthy() {
		return &Error{"Error", Global("String").Invoke(v).Text()}
	}
	return &Error{v.Get("name").Text(), v.Get("message").Text()}
}

// Await blocks the goroutine until the promise v settles or ctx ends. It
// deadlocks inside a Func callback.
func (v Value) Await(ctx context.Context) Value {
	if v.err != nil {
		return v
	}
	settled := make(chan Value, 1)
	var releases [2]func()
	handler := func(i int, outcome func(Value) Value) (fn Value) {
		fn, releases[i] = Func(func(args []Value) any {
			settled <- outcome(args[0])
			releases[0]()
			releases[1]()
			return nil
		})
		return fn
	}
	then := v.Call("then",
		handler(0, func(value Value) Value { return value }),
		handler(1, func(thrown Value) Value { return Value{err: thrown.AsError()} }))
	if then.err != nil {
		releases[0]()
		releases[1]()
		return then
	}
	select {
	case value := <-settled:
		return value
	case <-ctx.Done():
		return Value{err: context.Cause(ctx)}
	}
}

// Deferred returns a new promise with the functions that settle it.
func Deferred() (promise, resolve, reject Value) {
	d := Global("Promise").Call("withResolvers")
	return d.Get("promise"), d.Get("resolve"), d.Get("reject")
}

// Yield lets the event loop run a task. A promise that is already resolved
// would only run microtasks, so this one is resolved by a message.
func Yield(ctx context.Context) error {
	promise, resolve, _ := Deferred()
	channel := Global("MessageChannel").New()
	port := channel.Get("port1")
	defer port.Call("close")
	if err := port.Set("onmessage", resolve); err != nil {
		return err
	}
	channel.Get("port2").Call("postMessage", nil)
	return promise.Await(ctx).Err()
}

// Breather returns a function for long loops to call often. It yields when
// budget has passed since it last did, and returns an error once ctx has ended.
func Breather(budget time.Duration) func(context.Context) error {
	last := time.Now()
	return func(ctx context.Context) error {
		if time.Since(last) < budget {
			return ctx.Err()
		}
		err := Yield(ctx)
		last = time.Now()
		return err
	}
}
