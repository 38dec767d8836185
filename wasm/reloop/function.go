package main

import (
	"errors"
	"slices"
)

// A function is a body of this shape, where the outer block is there only if it makes calls:
//
//	block                  ; Leaving it unwinds the stack, to switch goroutines.
//	  loop                 ; A jump sets the pc and branches here.
//	    block ... block    ; One for each segment.
//	      br_table pc
//	    end segment ... end segment
//	  end
//	  ...
type function struct {
	head      []byte // Before the loop.
	segmentOf []int  // By pc.
	segments  [][]step
	tail      []byte // After the loop.
}

// A step is an instruction of a segment, or one of the two kinds of branch out of it.
type step struct {
	instruction
	jump   bool // To the pc in arg.
	unwind bool
}

// parseFunction returns nil for a function that has no jumps.
func parseFunction(body []byte) (*function, error) {
	r := &reader{body}
	for range 2 * r.number() { // The locals.
		r.number()
	}
	var code []instruction
	var offsets []int
	for len(r.rest) > 0 {
		offsets = append(offsets, len(body)-len(r.rest))
		in, err := r.instruction()
		if err != nil {
			return nil, err
		}
		code = append(code, in)
	}
	loop := slices.IndexFunc(code, func(in instruction) bool { return in.op == opLoop })
	table := slices.IndexFunc(code, func(in instruction) bool { return in.op == opBrTable })
	if loop < 0 || table < loop+3 || !code[table-1].is(opLocalGet, pcLocal) || code[table+1].op != opEnd ||
		slices.ContainsFunc(code[loop+1:table-1], func(in instruction) bool { return !in.is(opBlock, noResult) }) {
		return nil, nil
	}
	f := &function{head: body[:offsets[loop]], segmentOf: code[table].labels}
	unwinds := loop > 0 && code[loop-1].op == opBlock

	var segment []step
	open, nested := table-loop-3, 0 // Blocks of segments still to come, and of this one's own.
	for i := table + 2; ; i++ {
		s := step{instruction: code[i]}
		switch outward := s.arg - nested - open; {
		case s.opens():
			nested++
		case s.op == opEnd && nested > 0:
			nested--
		case s.op == opEnd:
			f.segments, segment = append(f.segments, segment), nil
			if open--; open < 0 {
				f.tail = body[offsets[i+1]:]
				return f, nil
			}
			continue
		case s.op == opBrTable:
			return nil, errors.New("a second br_table")
		case s.op != opBr && s.op != opBrIf || s.arg < nested:
		case s.op == opBr && outward == 0 && code[i-2].op == opConst && code[i-1].is(opLocalSet, pcLocal):
			s.jump, s.arg, segment = true, code[i-2].arg, segment[:len(segment)-2]
		case s.op == opBrIf && outward == 1 && unwinds:
			s.unwind = true
		default:
			return nil, errors.New("a branch that is neither a jump nor an unwinding")
		}
		segment = append(segment, s)
	}
}

// resumable reports whether the runtime may enter the function at a segment: at
// its start, after a call, or at a call to deferreturn, where a recovered panic
// goes on. That call is known by having no arguments, so that its segment begins
// by making room for the return address.
func (f *function) resumable(i int) bool {
	if i == 0 {
		return true
	}
	before, own := f.segments[i-1], f.segments[i]
	return len(before) > 0 && before[len(before)-1].unwind || len(own) > 2 && own[1].is(opConst, 8) && own[2].op == opSub
}
