//go:build js && wasm

package bridge

import (
	"context"
	"encoding/json"
	"fmt"
)

// A Handler answers one call from the worker's owner. It runs in a goroutine of
// its own, and ctx ends if the caller aborts. A []byte result arrives as a
// Uint8Array, and any other as JSON. A panic ends the instance, which the owner
// sees as a crash.
type Handler func(ctx context.Context, args string, data []byte) (any, error)

// Method makes a Handler from a function of one JSON argument.
func Method[A, R any](f func(context.Context, A) (R, error)) Handler {
	return MethodWithBytes(func(ctx context.Context, args A, _ []byte) (R, error) { return f(ctx, args) })
}

// MethodWithBytes is Method for a call that also carries bytes.
func MethodWithBytes[A, R any](f func(context.Context, A, []byte) (R, error)) Handler {
	return func(ctx context.Context, text string, data []byte) (any, error) {
		var args A
		if err := json.Unmarshal([]byte(text), &args); err != nil {
			return nil, fmt.Errorf("bad argument: %w", err)
		}
		return f(ctx, args, data)
	}
}

// Serve answers calls for ever. www/src/api/worker.ts is the other end.
func Serve(methods map[string]Handler) {
	running := map[int]context.CancelFunc{}
	onMessage, _ := Func(func(args []Value) any {
		message := args[0].Get("data")
		id, name := message.Get("id").Int(), message.Get("method").Text()
		if cancel := running[id]; cancel != nil { // A second message with one id aborts the call.
			cancel()
		}
		if name == "" {
			return nil
		}
		ctx, cancel := context.WithCancel(context.Background())
		running[id] = cancel
		go func() {
			result, err := call(ctx, methods[name], message)
			delete(running, id)
			cancel()
			reply := Object{"id": id}
			if bytes := message.Get("bytes"); bytes.Truthy() {
				reply["spent"] = bytes.Get("buffer") // For the caller to fill again.
			}
			post(reply, result, err)
		}()
		return nil
	})
	if err := Self().Set("onmessage", onMessage); err != nil {
		panic(err)
	}
	Emit("ready", nil)
	select {}
}

func call(ctx context.Context, handler Handler, message Value) (any, error) {
	if handler == nil {
		return nil, fmt.Errorf("no method %q", message.Get("method").Text())
	}
	var data []byte
	if bytes := message.Get("bytes"); bytes.Truthy() {
		var err error
		if data, err = bytes.AppendTo(nil); err != nil {
			return nil, err
		}
	}
	return handler(ctx, message.Get("json").Text(), data)
}

// Emit sends the worker's owner an event.
func Emit(event string, payload any) { post(Object{"event": event}, payload, nil) }

func post(message Object, result any, err error) {
	transfer := []any{}
	if spent, ok := message["spent"]; ok {
		transfer = append(transfer, spent)
	}
	if data, ok := result.([]byte); ok && err == nil {
		array := Uint8Array(data)
		message["bytes"], transfer = array, append(transfer, array.Get("buffer"))
	} else if err == nil {
		var text []byte
		text, err = json.Marshal(result)
		message["json"] = string(text)
	}
	if err != nil {
		message["error"] = err.Error()
	}
	if err := Self().Call("postMessage", message, transfer).Err(); err != nil {
		panic(err) // The caller would wait for ever; a crash at least rejects its call.
	}
}
