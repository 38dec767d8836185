//go:build js && wasm

// Parser is the engine's parser with nothing left out. The engine is built slim,
// to load quickly, and turns to this for selectors and legacy encodings.
package main

import "spinneret/wasm/pool"

func main() { pool.Serve() }
