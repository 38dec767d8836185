package document

import (
	"slices"

	"spinneret/core/wire"
)

// An encoded outline is, in the wire encoding:
//
//	element names, all other strings joined, link count, anchor count,
//	for each link: target, element<<roleBits|role, line step, fragment length, text length,
//	for each anchor: length.
//
// Joining the strings lets a decoder allocate once for all of them. An outline
// with no links and no anchors is no bytes.
const roleBits = 3

type outlineWriter struct {
	elements       []string
	strings        []byte
	numbers        wire.Writer
	links, anchors int
	line           int
}

func (w *outlineWriter) reset(elements []string) {
	*w = outlineWriter{elements: elements, strings: w.strings[:0], numbers: wire.Writer{Buf: w.numbers.Buf[:0]}}
}

// link adds a link whose element is w.elements[element]. Links come before anchors.
func (w *outlineWriter) link(link *Link, element int) {
	step := link.Line - w.line
	w.numbers.Int(link.Target)
	w.numbers.Int(element<<roleBits | int(link.Role))
	w.numbers.Int(step<<1 ^ step>>63) // Zigzag: two attributes of one tag can step backwards.
	w.numbers.Int(len(link.Fragment))
	w.numbers.Int(len(link.Text))
	w.strings = append(append(w.strings, link.Fragment...), link.Text...)
	w.line = link.Line
	w.links++
}

func (w *outlineWriter) anchor(name []byte) {
	w.numbers.Int(len(name))
	w.strings = append(w.strings, name...)
	w.anchors++
}

func (w *outlineWriter) finish() []byte {
	if w.links+w.anchors == 0 {
		return nil
	}
	const header = 96 // A guess, to spare a second allocation.
	out := wire.Writer{Buf: make([]byte, 0, header+len(w.strings)+len(w.numbers.Buf))}
	out.Texts(w.elements)
	out.Bytes(w.strings)
	out.Int(w.links)
	out.Int(w.anchors)
	return append(out.Buf, w.numbers.Buf...)
}

// DecodeOutline reads Result.Outline. The outline shares no memory with data.
func DecodeOutline(data []byte) (Outline, error) {
	if len(data) == 0 {
		return Outline{}, nil
	}
	r := wire.NewReader(data)
	elements, strings := r.Texts(), r.Text()
	take := func() (s string) {
		if n := r.Uint64(); n <= uint64(len(strings)) {
			s, strings = strings[:n], strings[n:]
		} else {
			r.Fail()
		}
		return s
	}
	links, anchors := r.Count(), r.Count()
	outline := Outline{Links: slices.Grow([]Link(nil), links), Anchors: slices.Grow([]string(nil), anchors)}
	line := 0
	for range links {
		target, kind, step := r.Int(), r.Uint64(), r.Int()
		if target < 0 || kind>>roleBits >= uint64(len(elements)) {
			return Outline{}, wire.ErrMalformed
		}
		line += step>>1 ^ -(step & 1)
		outline.Links = append(outline.Links, Link{
			Target: target, Role: Role(kind & (1<<roleBits - 1)), Element: elements[kind>>roleBits],
			Line: line, Fragment: take(), Text: take(),
		})
	}
	for range anchors {
		outline.Anchors = append(outline.Anchors, take())
	}
	if r.Err() != nil {
		return Outline{}, r.Err()
	}
	return outline, nil
}
