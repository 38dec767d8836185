package relay

import (
	"bufio"
	"encoding/binary"
	"io"

	"spinneret/core/fetch"
	"spinneret/core/wire"
)

// MaxFrame is the size of the largest frame, its length included.
const MaxFrame = 512 << 10

const lengthSize = 4

// A Kind is a type of frame. A call's frames are Head, any number of Data, and
// End; Fail may take the place of any of them, and is then the last.
type Kind uint8

// The kinds.
const (
	Head Kind = iota + 1
	Data
	End
	Fail
	Rest // The stream ends here, with nothing lost. It belongs to no call.
)

// A Frame is one step of one call's response.
type Frame struct {
	Kind Kind
	ID   int

	Status    int          // Head.
	Header    fetch.Header // Head.
	SetCookie bool         // Head.
	Size      int          // Head: the body's likely size, so that it is allocated once.

	Data     []byte      // Data.
	Oversize bool        // End.
	Fault    fetch.Fault // Fail.
	Detail   string      // Fail.
}

// Append adds the frame's bytes to buf.
func (f *Frame) Append(buf []byte) []byte {
	w := wire.Writer{Buf: append(buf, make([]byte, lengthSize)...)}
	w.Int(int(f.Kind))
	w.Int(f.ID)
	switch f.Kind {
	case Head:
		w.Int(f.Status)
		w.Texts(f.Header)
		w.Bool(f.SetCookie)
		w.Int(f.Size)
	case Data:
		w.Bytes(f.Data)
	case End:
		w.Bool(f.Oversize)
	case Fail:
		w.Int(int(f.Fault))
		w.Text(f.Detail)
	}
	binary.LittleEndian.PutUint32(w.Buf[len(buf):], uint32(len(w.Buf)-len(buf)-lengthSize))
	return w.Buf
}

// A FrameReader splits streams into frames, through one buffer.
type FrameReader struct{ in *bufio.Reader }

// NewFrameReader reads from stream.
func NewFrameReader(stream io.Reader) FrameReader {
	return FrameReader{bufio.NewReaderSize(stream, MaxFrame)}
}

// Reset moves on to another stream.
func (fr FrameReader) Reset(stream io.Reader) { fr.in.Reset(stream) }

// Next reads one frame. Its Data is valid until the next call.
func (fr FrameReader) Next() (Frame, error) {
	length, err := fr.in.Peek(lengthSize)
	if err != nil {
		return Frame{}, err
	}
	size := binary.LittleEndian.Uint32(length)
	if size > MaxFrame-lengthSize {
		return Frame{}, wire.ErrMalformed
	}
	whole, err := fr.in.Peek(lengthSize + int(size))
	if err != nil {
		return Frame{}, err
	}
	_, _ = fr.in.Discard(len(whole)) // It is in the buffer.
	return decodeFrame(wire.NewReader(whole[lengthSize:]))
}

func decodeFrame(r *wire.Reader) (Frame, error) {
	f := Frame{Kind: Kind(r.Int()), ID: r.Int()}
	switch f.Kind {
	case Head:
		f.Status, f.Header, f.SetCookie, f.Size = r.Int(), readHeader(r), r.Bool(), readSize(r)
	case Data:
		f.Data = r.Bytes()
	case End:
		f.Oversize = r.Bool()
	case Fail:
		f.Fault, f.Detail = fetch.Fault(r.Int()), r.Text()
	case Rest:
	default:
		r.Fail()
	}
	if r.More() {
		r.Fail()
	}
	return f, r.Err()
}
