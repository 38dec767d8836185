//go:build js && wasm

package main

import (
	"io"

	"spinneret/core/export"
	"spinneret/wasm/bridge"
)

// An inlet reads a file that the page holds. It asks for one chunk ahead, which
// the page sends with a call to "feed".
type inlet struct {
	chunks     chan []byte
	tell       func(export.Progress)
	chunk      []byte
	done, size int
}

func (in *inlet) open(size int) io.Reader {
	in.size = size
	in.ask()
	return in
}

func (in *inlet) ask() {
	const chunkSize = 2 << 20
	if in.done < in.size {
		bridge.Emit("wants", []int{in.done, min(in.done+chunkSize, in.size)})
	}
}

func (in *inlet) Read(p []byte) (int, error) {
	if len(in.chunk) == 0 {
		in.tell(export.Progress{Done: in.done, Total: in.size})
		if in.done == in.size {
			return 0, io.EOF
		}
		in.chunk = <-in.chunks
		in.done += len(in.chunk)
		in.ask()
	}
	n := copy(p, in.chunk)
	in.chunk = in.chunk[n:]
	return n, nil
}
