//go:build js && wasm

package bridge

// Ballast makes the collector wait until about twice size has been allocated.
// Without it a small heap is collected every few megabytes. The memory is never
// touched, so it costs address space only. Keep the result alive.
func Ballast(size int) []byte { return make([]byte, size) }
