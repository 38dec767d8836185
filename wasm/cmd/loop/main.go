//go:build js && wasm

// Loop is the event-loop lab's model. It shares a worker with the learner's
// program and is called once for each task, so it takes plain WebAssembly calls
// and passes text through its own memory: a callback by way of the bridge
// would cost more than the task. www/src/loop/sandbox/model.ts is the other end.
package main

import (
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"spinneret/core/loop"
)

// An exported function has no receiver, so the instance's one run lives here.
var (
	model  *loop.Model
	buffer []byte
)

func main() { select {} }

// Reserve returns the address of the buffer, which holds at least size bytes.
//
//go:wasmexport reserve
func Reserve(size int32) unsafe.Pointer {
	buffer = slices.Grow(buffer, max(0, int(size)-len(buffer)))
	return unsafe.Pointer(unsafe.SliceData(buffer))
}

// Start reads the host, whether the program is a module, and the races to
// flip, with spaces between them. Like Next, it takes the length of its input
// and returns that of its answer, which is negative for an error's text.
//
//go:wasmexport start
func Start(size int32) int32 {
	words := strings.Fields(string(buffer[:size]))
	setup := loop.Setup{Host: loop.Host(words[0]), Module: words[1] == "true"}
	for _, word := range words[2:] {
		race, err := strconv.Atoi(word)
		if err != nil {
			return fail(err)
		}
		setup.Flips = append(setup.Flips, race)
	}
	var err error
	if model, err = loop.New(setup); err != nil {
		return fail(err)
	}
	return 0
}

// Next reads a Report and answers with a Turn.
//
//go:wasmexport next
func Next(size int32) int32 {
	report, err := loop.ParseReport(string(buffer[:size]))
	if err != nil {
		return fail(err)
	}
	turn, err := model.Next(report)
	if err != nil {
		return fail(err)
	}
	buffer = turn.AppendJSON(buffer[:0])
	return int32(len(buffer))
}

func fail(err error) int32 {
	buffer = []byte(err.Error())
	return -int32(len(buffer))
}
