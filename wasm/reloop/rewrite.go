package main

import (
	"encoding/binary"
	"slices"
)

// A region is a run of segments: the whole function, or a loop in it. Regions
// nest. Wasm enters a loop only at its top, so one that is also entered in the
// middle begins with a table of its own, which a pc of 0 passes by.
type region struct {
	first, last int
	outer       *region
	entries     map[int]bool // The segments, other than first, that are reached from outside.
}

func (r *region) holds(segment int) bool { return r.first <= segment && segment <= r.last }

// A label is an open block that branches can name.
type label struct {
	kind    int
	segment int
}

const (
	other   = iota
	leadsTo // A block that ends where the segment begins.
	repeats // A loop that begins with the segment.
	unwinding
	trap
)

type writer struct {
	*function
	loops    map[int]*region // By first segment.
	targeted map[int]bool    // Segments that some forward jump or table leads to.
	labels   []label
	out      []byte
}

func (f *function) rewrite() []byte {
	w := &writer{function: f, loops: map[int]*region{}, targeted: map[int]bool{}, labels: []label{{kind: unwinding}}, out: slices.Clone(f.head)}
	whole := &region{last: len(f.segments) - 1, entries: map[int]bool{}}
	innermost := w.findLoops(whole)
	enter := func(to, from int) {
		w.targeted[to] = true
		for r := innermost[to]; r != nil && !r.holds(from); r = r.outer {
			if w.targeted[r.first] = true; to != r.first {
				r.entries[to] = true
			}
		}
	}
	for i, segment := range f.segments {
		if f.resumable(i) {
			enter(i, -1)
		}
		for _, s := range segment {
			if s.jump && f.segmentOf[s.arg] > i {
				enter(f.segmentOf[s.arg], i)
			}
		}
	}
	w.region(whole)
	return append(w.out, f.tail...)
}

// findLoops makes a loop for each segment that is jumped back to, and returns the
// innermost region of every segment.
func (w *writer) findLoops(whole *region) (innermost []*region) {
	for i, segment := range w.segments {
		for _, s := range segment {
			if s.jump && w.segmentOf[s.arg] <= i {
				first := w.segmentOf[s.arg]
				w.loops[first] = &region{first: first, last: i, entries: map[int]bool{}}
			}
		}
	}
	current := whole
	for i := range w.segments {
		for !current.holds(i) {
			current = current.outer
		}
		if loop := w.loops[i]; loop != nil {
			for r := current; r != nil; r = r.outer { // Loops that overlap are made to nest.
				r.last = max(r.last, loop.last)
			}
			loop.outer, current = current, loop
		}
		innermost = append(innermost, current)
	}
	return innermost
}

// region writes the parts of r: its own segments, and the loops directly in it.
func (w *writer) region(r *region) {
	var parts []int
	inner := func(first int) *region {
		if loop := w.loops[first]; loop != r {
			return loop
		}
		return nil
	}
	for i := r.first; i <= r.last; i++ {
		if parts = append(parts, i); inner(i) != nil {
			i = inner(i).last
		}
	}
	for _, first := range slices.Backward(parts[1:]) {
		if w.targeted[first] {
			w.open(opBlock, label{leadsTo, first})
		}
	}
	if len(r.entries) > 0 {
		w.table(r, parts)
	}
	for n, first := range parts {
		loop := inner(first)
		if n > 0 && loop != nil && len(loop.entries) > 0 {
			w.setPC(0)
		}
		if n > 0 && w.targeted[first] {
			w.close()
		}
		if loop == nil {
			w.segment(first)
		} else {
			w.open(opLoop, label{repeats, first})
			w.region(loop)
			w.close()
		}
	}
}

// table branches, unless the pc is 0, to the part of r that holds it.
func (w *writer) table(r *region, parts []int) {
	w.out = append(w.out, opLocalGet, pcLocal)
	w.open(opIf, label{leadsTo, r.first})
	w.open(opBlock, label{kind: trap})
	low, _ := slices.BinarySearch(w.segmentOf, r.first)
	high, _ := slices.BinarySearch(w.segmentOf, r.last+1)
	w.out = append(w.out, opLocalGet, pcLocal)
	w.constant(low)
	w.out = append(w.out, opSub)
	w.emit(opBrTable, high-low)
	for _, segment := range w.segmentOf[low:high] {
		to := label{kind: trap}
		if r.entries[segment] || segment == r.first {
			after, _ := slices.BinarySearch(parts, segment+1)
			to = label{leadsTo, parts[after-1]}
		}
		w.out = binary.AppendUvarint(w.out, uint64(w.depth(to)))
	}
	w.out = append(w.out, 0) // The default is the trap.
	w.close()
	w.out = append(w.out, opUnreachable)
	w.close()
}

func (w *writer) segment(i int) {
	for _, s := range w.segments[i] {
		switch {
		case s.jump:
			w.jump(i, s.arg)
		case s.unwind:
			w.emit(opBrIf, w.depth(label{kind: unwinding}))
		case s.op == opEnd:
			w.close()
		default:
			if w.out = append(w.out, s.raw...); s.opens() {
				w.labels = append(w.labels, label{kind: other})
			}
		}
	}
}

func (w *writer) jump(from, pc int) {
	segment := w.segmentOf[pc]
	to := label{repeats, segment}
	if segment > from {
		// The nearest block that ends at or before the segment leads to it, or to a loop around it.
		to = label{leadsTo, -1}
		for _, l := range w.labels {
			if l.kind == leadsTo && l.segment <= segment {
				to.segment = max(to.segment, l.segment)
			}
		}
	}
	if loop := w.loops[to.segment]; loop != nil && len(loop.entries) > 0 {
		if to.segment == segment {
			pc = 0
		}
		w.setPC(pc)
	}
	w.emit(opBr, w.depth(to))
}

func (w *writer) depth(l label) int {
	for i, open := range slices.Backward(w.labels) {
		if open == l {
			return len(w.labels) - 1 - i
		}
	}
	panic("a branch to a block that is not open")
}

func (w *writer) open(op byte, l label) {
	w.out, w.labels = append(w.out, op, noResult), append(w.labels, l)
}

func (w *writer) close() { w.out, w.labels = append(w.out, opEnd), w.labels[:len(w.labels)-1] }

func (w *writer) emit(op byte, n int) { w.out = binary.AppendUvarint(append(w.out, op), uint64(n)) }

func (w *writer) setPC(pc int) {
	w.constant(pc)
	w.out = append(w.out, opLocalSet, pcLocal)
}

// constant writes a number that is not negative, in the signed form of LEB128.
func (w *writer) constant(n int) {
	w.emit(opConst, n)
	if last := len(w.out) - 1; w.out[last]&0x40 != 0 {
		w.out[last] |= 0x80
		w.out = append(w.out, 0)
	}
}
