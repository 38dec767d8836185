//go:build js && wasm

// Contract runs the store contract against IndexedDB, in a worker.
package main

import (
	"context"
	"fmt"

	"spinneret/core/store/storetest"
	"spinneret/wasm/bridge"
	"spinneret/wasm/idb"
)

func main() {
	bridge.Emit("checked", fmt.Sprint(storetest.Check(context.Background(), idb.New("contract"))))
}
