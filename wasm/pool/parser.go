//go:build js && wasm

package pool

import (
	"context"
	"errors"
	"runtime"

	"spinneret/core/document"
	"spinneret/core/wire"
	"spinneret/wasm/bridge"
)

// What a worker says of each document.
const (
	parsed = iota
	tooSlim
	failed
)

// Serve makes this worker a parser, for ever.
func Serve() {
	defer runtime.KeepAlive(bridge.Ballast(24 << 20))
	reader := document.NewReader()
	var out wire.Writer
	bridge.Serve(map[string]bridge.Handler{"parse": func(_ context.Context, _ string, data []byte) (any, error) {
		in := wire.NewReader(data)
		for out.Buf = out.Buf[:0]; in.More(); {
			result, err := reader.Read(decodeInput(in))
			switch {
			case err == nil:
				out.Int(parsed)
				result.Encode(&out)
			case errors.Is(err, document.ErrSlim):
				out.Int(tooSlim)
			default:
				out.Int(failed)
				out.Text(err.Error())
			}
		}
		return out.Buf, in.Err()
	}})
}

func encodeInput(w *wire.Writer, in *document.Input) {
	w.Text(in.URL)
	w.Text(in.ContentType)
	w.Int(len(in.Fields))
	for name, selector := range in.Fields {
		w.Text(name)
		w.Text(selector)
	}
	w.Bytes(in.Body)
}

func decodeInput(r *wire.Reader) document.Input {
	in := document.Input{URL: r.Text(), ContentType: r.Text()}
	if n := r.Count(); n > 0 {
		in.Fields = make(map[string]string, n)
		for range n {
			name := r.Text()
			in.Fields[name] = r.Text()
		}
	}
	in.Body = r.Bytes()
	return in
}

func decodeResults(data []byte, batch []*task) error {
	r := wire.NewReader(data)
	for _, t := range batch {
		switch r.Int() {
		case parsed:
			t.result, t.err = document.DecodeResult(r), nil
		case tooSlim:
			t.err = document.ErrSlim
		default:
			t.err = errors.New(r.Text())
		}
	}
	return r.Err()
}
