package store_test

import (
	"testing"

	"spinneret/core/store"
	"spinneret/core/store/storetest"
)

func TestMemoryKeepsTheContract(t *testing.T) {
	if err := storetest.Check(t.Context(), new(store.Memory)); err != nil {
		t.Fatal(err)
	}
}
