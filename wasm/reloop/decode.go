package main

import (
	"encoding/binary"
	"fmt"
)

const (
	opUnreachable = 0x00
	opBlock       = 0x02
	opLoop        = 0x03
	opIf          = 0x04
	opEnd         = 0x0b
	opBr          = 0x0c
	opBrIf        = 0x0d
	opBrTable     = 0x0e
	opLocalGet    = 0x20
	opLocalSet    = 0x21
	opConst       = 0x41 // i32.const
	opSub         = 0x6b // i32.sub

	noResult = 0x40 // The type of a block.
	pcLocal  = 0    // The parameter that says where in a function to go.
)

type reader struct{ rest []byte }

func (r *reader) take(n int) []byte {
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// number reads an LEB128 number. A negative one comes out wrong, but is skipped.
func (r *reader) number() int {
	size := 1
	for r.rest[size-1] >= 0x80 {
		size++
	}
	n, _ := binary.Uvarint(r.take(size))
	return int(n)
}

type instruction struct {
	op     byte
	arg    int   // The first immediate.
	labels []int // Of a br_table, with the default last.
	raw    []byte
}

func (in instruction) is(op byte, arg int) bool { return in.op == op && in.arg == arg }

func (in instruction) opens() bool { return in.op >= opBlock && in.op <= opIf }

// instruction reads one of the instructions that the Go compiler emits.
func (r *reader) instruction() (instruction, error) {
	start := r.rest
	in := instruction{op: r.take(1)[0]}
	switch op := in.op; {
	case op <= 0x01, op == 0x05, op == opEnd, op == 0x0f, op == 0x1a, op == 0x1b, op >= 0x45 && op <= 0xc4:
	case in.opens(), op == opBr, op == opBrIf, op == 0x10, op >= 0x20 && op <= 0x24, op >= 0x3f && op <= 0x42:
		in.arg = r.number()
	case op == 0x11, op >= 0x28 && op <= 0x3e: // An indirect call; loads and stores.
		in.arg, _ = r.number(), r.number()
	case op == 0x43, op == 0x44: // Floating-point constants.
		r.take(4 << (op - 0x43))
	case op == opBrTable:
		for range r.number() + 1 {
			in.labels = append(in.labels, r.number())
		}
	case op == 0xfc && r.rest[0] <= 7: // Saturating conversions.
		r.take(1)
	case op == 0xfc && r.rest[0] == 10: // memory.copy
		r.take(3)
	case op == 0xfc && r.rest[0] == 11: // memory.fill
		r.take(2)
	default:
		return in, fmt.Errorf("unknown opcode %#x", op)
	}
	in.raw = start[:len(start)-len(r.rest)]
	return in, nil
}
