//go:build js && wasm

package bridge

import (
	"slices"

	"github.com/hack-pad/safejs"
)

// Uint8Array copies data into a new JavaScript array.
func Uint8Array(data []byte) Value { return Global("Uint8Array").New(len(data)).fill(data) }

func (v Value) fill(data []byte) Value {
	if v.err == nil {
		_, v.err = safejs.CopyBytesToJS(v.js, data)
	}
	return v
}

// A Buffer is JavaScript memory that is filled again and again. Touching new
// memory costs several times as much as the copy into it.
type Buffer struct {
	Memory Value // An ArrayBuffer. If it is missing, or has been transferred away, Fill makes another.
}

// Fill returns a copy of data that is valid until the next Fill.
func (b *Buffer) Fill(data []byte) Value {
	const slack = 2 << 20 // Costs nothing until it is touched.
	if size := b.Memory.Get("byteLength").Int(); size <= len(data) || size > len(data)+8*slack {
		b.Memory = Global("ArrayBuffer").New(len(data) + slack)
	}
	return Global("Uint8Array").New(b.Memory, 0, len(data)).fill(data)
}

// AppendTo copies the Uint8Array v onto the end of buf.
func (v Value) AppendTo(buf []byte) ([]byte, error) {
	if v.err != nil {
		return buf, v.err
	}
	at, size := len(buf), v.Get("length").Int()
	buf = slices.Grow(buf, size)[:at+size]
	_, err := safejs.CopyBytesToGo(buf[at:], v.js)
	return buf, err
}

// Take copies the Uint8Array v onto the end of buf and frees it.
func (v Value) Take(buf []byte) ([]byte, error) {
	defer v.Free()
	return v.AppendTo(buf)
}

// Free releases the memory behind the Uint8Array v. Otherwise it would live
// until Go next collects, and Go's collector does not see its size.
// ArrayBuffer's own transfer(0) would not do: Chromium keeps a Blob's bytes after it.
func (v Value) Free() {
	Self().Call("structuredClone", nil, Object{"transfer": []any{v.Get("buffer")}})
}
