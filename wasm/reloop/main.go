// Reloop gives the functions of a Go wasm program their control flow back.
//
//	reloop IN OUT
//
// So that a goroutine can resume anywhere, Go compiles each function to one loop
// around one br_table, and sends every jump through both. That hides the real
// loops from the browser's compiler, which then takes longer to make slower code.
// Reloop turns jumps into plain branches and loops, and keeps the table for
// resuming alone. It refuses anything that it does not recognise.
package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"os"
)

func main() {
	module, err := os.ReadFile(os.Args[1])
	if err == nil {
		module, err = rewriteModule(module)
	}
	if err == nil {
		err = os.WriteFile(os.Args[2], module, 0o644)
	}
	if err != nil {
		log.Fatalf("reloop %s: %v", os.Args[1], err)
	}
}

func rewriteModule(module []byte) ([]byte, error) {
	const magic, codeSection = "\x00asm\x01\x00\x00\x00", 10
	sections, ok := bytes.CutPrefix(module, []byte(magic))
	if !ok {
		return nil, errors.New("not a wasm module")
	}
	out := []byte(magic)
	for r := (&reader{sections}); len(r.rest) > 0; {
		id := r.take(1)[0]
		section := r.take(r.number())
		if id == codeSection {
			var err error
			if section, err = rewriteCode(section); err != nil {
				return nil, err
			}
		}
		out = appendSized(append(out, id), section)
	}
	return out, nil
}

func rewriteCode(section []byte) ([]byte, error) {
	r := &reader{section}
	count := r.number()
	out := binary.AppendUvarint(nil, uint64(count))
	for i := range count {
		body := r.take(r.number())
		f, err := parseFunction(body)
		if err != nil {
			return nil, fmt.Errorf("function %d: %w", i, err)
		}
		if f != nil {
			body = f.rewrite()
		}
		out = appendSized(out, body)
	}
	return out, nil
}

func appendSized(out, content []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(content))), content...)
}
