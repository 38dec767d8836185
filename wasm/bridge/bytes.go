//go:build js && wasm

package bridge

import (
	"slices"

	"github.com/hack-pad/safejs"
)

// Uint8Array copies data into a new JavaScript array.
func Uint8Array(data []byte) Value {
	array := Global("Uint8Array").New(len(data))
	if array.err == nil {
		_, array.err = safejs.CopyBytesToJS(array.js, data)
	}
	return array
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
