//go:build js && wasm

package pool

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"spinneret/core/spider"
	"spinneret/core/wire"
	"spinneret/wasm/bridge"
)

// Role is the argument that tells the engine's program to be a parser.
const Role = "parser"

// A parse is given up after patience, and a second more for each megabyte.
const patience = 8 * time.Second

// A worker is the engine's handle on one parser worker, which it restarts as needed.
type worker struct {
	js       bridge.Value
	messages chan bridge.Value
	module   *bridge.Value // Nil while no worker is running.
	release  func()
	scratch  wire.Writer
	outgoing bridge.Buffer
	ready    bool
}

func (w *worker) start(module *bridge.Value) {
	messages := make(chan bridge.Value, 4)
	listener, release := bridge.Func(func(args []bridge.Value) any {
		args[0].Call("preventDefault") // A worker's error would otherwise be the engine's too.
		select {
		case messages <- args[0].Get("data"):
		default:
		}
		return nil
	})
	js := bridge.Global("Worker").New(bridge.Global("location").Get("href"), bridge.Object{"name": Role})
	*w = worker{js: js, module: module, messages: messages, release: release}
	boot := bridge.Object{"module": *module, "args": []any{Role}}
	if cmp.Or(js.Set("onmessage", listener), js.Set("onerror", listener), js.Call("postMessage", boot).Err()) != nil {
		messages <- bridge.Value{}
	}
}

// stop terminates the worker, which is the only way to end a stuck parse.
func (w *worker) stop() {
	_, _ = w.js.Set("onmessage", nil), w.js.Set("onerror", nil) // They fail only if it never started.
	w.js.Call("terminate")
	w.release()
	*w = worker{}
}

// receive waits for the worker's next message. After a failure the worker is gone.
func (w *worker) receive(limit time.Duration) (message bridge.Value, err error) {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case message = <-w.messages:
		if !message.Truthy() {
			err = errors.New("failed to load or run")
		} else if cause := message.Get("error"); cause.Truthy() {
			err = fmt.Errorf("crashed (%s)", cause.Text())
		}
	case <-timer.C:
		err = fmt.Errorf("hung for %v", limit)
	}
	if err != nil {
		w.stop()
	}
	return message, err
}

// parse finishes every task of the batch, or fails and finishes none.
func (w *worker) parse(module *bridge.Value, batch []*task) error {
	if w.module != module {
		if w.module != nil {
			w.stop()
		}
		w.start(module)
	}
	if !w.ready {
		if _, err := w.receive(time.Minute); err != nil {
			return fmt.Errorf("%w: the worker %w", spider.ErrNoParser, err)
		}
		w.ready = true
	}
	w.scratch.Buf = w.scratch.Buf[:0]
	for _, t := range batch {
		encodeInput(&w.scratch, &t.input)
	}
	bytes, limit := w.outgoing.Fill(w.scratch.Buf), patience+time.Duration(len(w.scratch.Buf)>>20)*time.Second
	if err := w.js.Call("postMessage", bridge.Object{"id": 1, "method": "parse", "bytes": bytes}, []any{bytes.Get("buffer")}).Err(); err != nil {
		return fmt.Errorf("could not be sent the page: %w", err)
	}
	reply, err := w.receive(limit)
	if err != nil {
		return err
	}
	w.outgoing.Memory = reply.Get("spent")
	results, err := reply.Get("bytes").Take(nil)
	if err == nil {
		err = decodeResults(results, batch)
	}
	if err != nil {
		w.stop()
		return fmt.Errorf("gave a bad answer: %w", err)
	}
	for _, t := range batch {
		close(t.done)
	}
	return nil
}
