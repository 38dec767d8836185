// Package wire is the one binary encoding that the project uses: between
// workers, to and from the relay, and in storage. Numbers are varints and
// strings carry their length, so a record has no field names and must be read
// in the order that it was written.
package wire

import (
	"encoding/binary"
	"errors"
)

// ErrMalformed reports a record that is cut short or cannot be one of ours.
var ErrMalformed = errors.New("malformed record")

// A Writer appends values to Buf. The zero value is ready to use.
type Writer struct{ Buf []byte }

// Uint64 appends any unsigned number.
func (w *Writer) Uint64(n uint64) { w.Buf = binary.AppendUvarint(w.Buf, n) }

// Int appends a number. Small non-negative ones take the least room.
func (w *Writer) Int(n int) { w.Uint64(uint64(n)) }

// Bool appends a flag.
func (w *Writer) Bool(b bool) {
	if b {
		w.Buf = append(w.Buf, 1)
	} else {
		w.Buf = append(w.Buf, 0)
	}
}

// Text appends a string.
func (w *Writer) Text(s string) {
	w.Int(len(s))
	w.Buf = append(w.Buf, s...)
}

// Bytes appends a byte string.
func (w *Writer) Bytes(b []byte) {
	w.Int(len(b))
	w.Buf = append(w.Buf, b...)
}

// Texts appends a list of strings.
func (w *Writer) Texts(list []string) {
	w.Int(len(list))
	for _, s := range list {
		w.Text(s)
	}
}

// A Reader takes values off the front of a buffer. After a failure every read
// gives a zero value, so callers check Err once, at the end.
type Reader struct {
	buf []byte
	pos int
	err error
}

// NewReader reads from buf, which it does not copy.
func NewReader(buf []byte) *Reader { return &Reader{buf: buf} }

// Err returns the first failure.
func (r *Reader) Err() error { return r.err }

// More reports whether there is anything left to read.
func (r *Reader) More() bool { return r.pos < len(r.buf) }

// Fail marks the input as malformed.
func (r *Reader) Fail() { r.pos, r.err = len(r.buf), ErrMalformed }

// Uint64 reads what Writer.Uint64 wrote.
func (r *Reader) Uint64() uint64 {
	n, size := binary.Uvarint(r.buf[r.pos:])
	if size <= 0 {
		r.Fail()
		return 0
	}
	r.pos += size
	return n
}

// Int reads what Writer.Int wrote.
func (r *Reader) Int() int { return int(r.Uint64()) }

// Bool reads what Writer.Bool wrote.
func (r *Reader) Bool() bool { return r.Uint64() != 0 }

// Count reads the length of a list. Every item takes at least a byte, so a
// length beyond the input is refused before anyone allocates for it.
func (r *Reader) Count() int {
	n := r.Uint64()
	if n > uint64(len(r.buf)-r.pos) {
		r.Fail()
		return 0
	}
	return int(n)
}

// Bytes reads a byte string. The result shares the reader's buffer.
func (r *Reader) Bytes() []byte {
	n := r.Count()
	r.pos += n
	return r.buf[r.pos-n : r.pos : r.pos]
}

// Text reads a string.
func (r *Reader) Text() string { return string(r.Bytes()) }

// Texts reads a list of strings. An empty list is nil.
func (r *Reader) Texts() []string {
	n := r.Count()
	if n == 0 {
		return nil
	}
	list := make([]string, n)
	for i := range list {
		list[i] = r.Text()
	}
	return list
}
