//go:build js && wasm

// Package bridge joins Go to the JavaScript around it: values, promises,
// yielding to the event loop, and calls between a worker and its owner.
package bridge

import "github.com/hack-pad/safejs"

// A Value is a JavaScript value, or the first error on the way to it. Methods
// pass an error along, so a chain of calls is checked once, with Err.
type Value struct {
	js  safejs.Value
	err error
}

// Object is the Go spelling of a JavaScript object literal.
type Object = map[string]any

func wrap(v safejs.Value, err error) Value { return Value{v, err} }

// Self is the worker's or window's global object.
func Self() Value { return Value{js: safejs.Global()} }

// Global returns a property of the global object.
func Global(name string) Value { return Self().Get(name) }

// unwrap turns arguments into what safejs takes. Values may be nested in
// Objects and []any.
func unwrap(arg any, err *error) any {
	switch a := arg.(type) {
	case Value:
		if a.err != nil {
			*err = a.err
		}
		return a.js
	case Object:
		out := make(Object, len(a))
		for k, v := range a {
			out[k] = unwrap(v, err)
		}
		return out
	case []any:
		out := make([]any, len(a))
		for i, v := range a {
			out[i] = unwrap(v, err)
		}
		return out
	}
	return arg
}

func (v Value) with(args []any, f func(...any) (safejs.Value, error)) Value {
	plain, _ := unwrap(args, &v.err).([]any)
	if v.err != nil {
		return v
	}
	return wrap(f(plain...))
}

// Err returns the first error in the chain that produced v.
func (v Value) Err() error { return v.err }

// Get returns a property. A getter that throws ends the instance.
func (v Value) Get(name string) Value {
	if v.err != nil {
		return v
	}
	return wrap(v.js.Get(name))
}

// Set assigns a property.
func (v Value) Set(name string, value any) error {
	return v.with([]any{value}, func(a ...any) (safejs.Value, error) { return v.js, v.js.Set(name, a[0]) }).err
}

// Call calls a method.
func (v Value) Call(method string, args ...any) Value {
	return v.with(args, func(a ...any) (safejs.Value, error) { return v.js.Call(method, a...) })
}

// Invoke calls v as a function.
func (v Value) Invoke(args ...any) Value { return v.with(args, v.js.Invoke) }

// New calls v as a constructor.
func (v Value) New(args ...any) Value { return v.with(args, v.js.New) }

// Items returns the elements of an array.
func (v Value) Items() []Value {
	items := make([]Value, v.Get("length").Int())
	for i := range items {
		items[i] = wrap(v.js.Index(i))
	}
	return items
}

// Truthy is false for an error and for JavaScript's falsy values.
func (v Value) Truthy() bool {
	truthy, _ := v.js.Truthy()
	return v.err == nil && truthy
}

// Float returns a number, or 0 for anything else.
func (v Value) Float() float64 {
	if v.err != nil || v.js.Type() != safejs.TypeNumber {
		return 0
	}
	n, _ := v.js.Float()
	return n
}

// Int returns a number without its fraction, or 0 for anything else.
func (v Value) Int() int { return int(v.Float()) }

// Text returns a string, or "" for anything else.
func (v Value) Text() string {
	if v.err != nil || v.js.Type() != safejs.TypeString {
		return ""
	}
	s, _ := v.js.String()
	return s
}

// Func wraps f for JavaScript. f must not block: start a goroutine instead.
// Call release once it can no longer fire.
func Func(f func(args []Value) any) (fn Value, release func()) {
	jsFunc, err := safejs.FuncOf(func(_ safejs.Value, raw []safejs.Value) any {
		args := make([]Value, len(raw))
		for i, a := range raw {
			args[i].js = a
		}
		var ignored error
		return unwrap(f(args), &ignored)
	})
	return Value{jsFunc.Value(), err}, jsFunc.Release
}
