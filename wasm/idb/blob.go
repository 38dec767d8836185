//go:build js && wasm

package idb

import (
	"context"

	"spinneret/core/fetch"
	"spinneret/wasm/bridge"
)

// A spool keeps a large body in Blobs, which the browser may move to disk.
type spool struct {
	store *Store
	blobs []any
	tail  []byte // Not yet in a Blob. Each costs a message to the browser, so small writes are gathered.
}

// NewSpool implements store.Store.
func (s *Store) NewSpool() fetch.Spool { return &spool{store: s} }

func (s *spool) Write(p []byte) error {
	if s.tail = append(s.tail, p...); len(s.tail) < 1<<20 {
		return nil
	}
	blob := s.store.newBlob(s.tail)
	s.blobs, s.tail = append(s.blobs, blob), nil
	return blob.Err()
}

func (s *spool) blob() bridge.Value {
	return bridge.Global("Blob").New(append(s.blobs[:len(s.blobs):len(s.blobs)], s.store.newBlob(s.tail)))
}

func (s *spool) ReadAll(ctx context.Context) ([]byte, error) { return readBlob(ctx, s.blob()) }

func (s *Store) newBlob(data []byte) bridge.Value {
	return bridge.Global("Blob").New([]any{s.outgoing.Fill(data)})
}

func readBlob(ctx context.Context, blob bridge.Value) ([]byte, error) {
	return bridge.Global("Uint8Array").New(blob.Call("arrayBuffer").Await(ctx)).Take(nil)
}

// Bodies reach the browser in runs of about this size, so that each passes through the same memory.
const maxRun = 1 << 20

// pack joins bodies into one Blob, which IndexedDB stores several times faster
// than it does the same bytes as separate values. No bytes give no Blob.
func (s *Store) pack(ctx context.Context, bodies []fetch.Body) (segment bridge.Value, _ error) {
	s.packing.Lock()
	defer s.packing.Unlock()
	var blobs []any
	endRun := func() {
		if len(s.run) > 0 {
			blobs, s.run = append(blobs, s.newBlob(s.run)), s.run[:0]
		}
	}
	for _, body := range bodies {
		if spooled, ok := body.Spool.(*spool); ok {
			endRun()
			blobs = append(blobs, spooled.blob())
			continue
		}
		data, err := body.ReadAll(ctx)
		if err != nil {
			s.run = nil
			return segment, err
		}
		if len(s.run)+len(data) > maxRun {
			endRun()
		}
		s.run = append(s.run, data...)
	}
	if endRun(); len(blobs) == 1 {
		segment, _ = blobs[0].(bridge.Value)
	} else if len(blobs) > 1 {
		segment = bridge.Global("Blob").New(blobs)
	}
	return segment, segment.Err()
}
