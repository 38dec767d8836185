//go:build js && wasm

package idb

import (
	"context"
	"errors"
	"math"

	"spinneret/core/store"
	"spinneret/wasm/bridge"
)

// Commit implements store.Store.
func (s *Store) Commit(ctx context.Context, id string, batch *store.Batch) error {
	segment, err := s.pack(ctx, batch.Bodies)
	if err != nil {
		return err
	}
	key := []any{id, batch.Seq}
	summary, log, noted := bridge.Uint8Array(batch.Summary), bridge.Uint8Array(batch.Log), bridge.Uint8Array(batch.Notes)
	return s.write(ctx, func(table func(string) bridge.Value) error {
		// A request clones its value, so ours can go at once.
		defer log.Free()
		defer noted.Free()
		err := errors.Join(table(summaries).Call("put", summary, id).Err(), table(logs).Call("add", log, key).Err())
		if len(batch.Notes) > 0 {
			err = errors.Join(err, table(notes).Call("add", noted, key).Err())
		}
		if segment.Truthy() {
			err = errors.Join(err, table(bodies).Call("add", segment, key).Err())
		}
		return err
	})
}

// batches is the range of keys from one batch of a crawl up to, but not including, another.
func batches(id string, from, to int) bridge.Value {
	return bridge.Global("IDBKeyRange").Call("bound", []any{id, from}, []any{id, to}, false, true)
}

// Remove implements store.Store.
func (s *Store) Remove(ctx context.Context, id string) error {
	return s.write(ctx, func(table func(string) bridge.Value) error {
		err := table(summaries).Call("delete", id).Err()
		for _, name := range []string{logs, notes, bodies} {
			err = errors.Join(err, table(name).Call("delete", batches(id, 0, math.MaxInt32)).Err())
		}
		return err
	})
}

func one(value bridge.Value, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return value.Take(nil)
}

func many(values bridge.Value, err error) ([][]byte, error) {
	if err != nil {
		return nil, err
	}
	items := values.Items()
	all := make([][]byte, len(items))
	for i, item := range items {
		if all[i], err = item.Take(nil); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Summaries implements store.Store.
func (s *Store) Summaries(ctx context.Context) ([][]byte, error) {
	return many(s.read(ctx, summaries, "getAll"))
}

// Summary implements store.Store.
func (s *Store) Summary(ctx context.Context, id string) ([]byte, error) {
	return one(s.read(ctx, summaries, "get", id))
}

// Logs implements store.Store.
func (s *Store) Logs(ctx context.Context, id string, from, to int) ([][]byte, error) {
	all, err := many(s.read(ctx, logs, "getAll", batches(id, from, to)))
	if err == nil && len(all) != to-from {
		return nil, store.ErrNotFound
	}
	return all, err
}

// Notes implements store.Store.
func (s *Store) Notes(ctx context.Context, id string, seq int) ([]byte, error) {
	return one(s.read(ctx, notes, "get", []any{id, seq}))
}

// Bodies implements store.Store.
func (s *Store) Bodies(ctx context.Context, id string, seq, offset, size int) ([]byte, error) {
	if size == 0 {
		return []byte{}, nil
	}
	segment, err := s.read(ctx, bodies, "get", []any{id, seq})
	if err != nil {
		return nil, err
	}
	return readBlob(ctx, segment.Call("slice", offset, offset+size))
}
