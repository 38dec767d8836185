// Package storetest checks that a store.Store keeps its contract. It does not
// need package testing, so that a browser can run it against IndexedDB.
package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"spinneret/core/fetch"
	"spinneret/core/store"
)

// Check runs the contract against an empty store, and returns every breach.
func Check(ctx context.Context, s store.Store) error {
	var errs []error
	expect := func(what string, want any, wantErr error) func(any, error) {
		return func(got any, err error) {
			if !errors.Is(err, wantErr) || wantErr == nil && !reflect.DeepEqual(got, want) {
				errs = append(errs, fmt.Errorf("%s: got %.80v and error %w, want %.80v and error %w", what, got, err, want, wantErr))
			}
		}
	}
	large := bytes.Repeat([]byte("0123456789"), fetch.MemoryLimit/8)
	spooled := fetch.Body{NewSpool: s.NewSpool}
	for piece := range slices.Chunk(large, 300_000) {
		_, err := spooled.Write(piece)
		errs = append(errs, err)
	}
	expect("a spool", large, nil)(spooled.ReadAll(ctx))

	for _, id := range []string{"a", "ab"} { // One id is a prefix of the other.
		for seq := range 12 { // Past 9, where text order would differ.
			name := []byte(fmt.Sprint(id, seq))
			batch := &store.Batch{Seq: seq, Summary: name, Log: name, Notes: name, Bodies: []fetch.Body{fetch.BodyOf(name)}}
			if seq == 1 {
				batch.Bodies = append(batch.Bodies, spooled, fetch.Body{}, fetch.BodyOf([]byte{0, 255}))
			}
			errs = append(errs, s.Commit(ctx, id, batch))
		}
	}
	expect("the latest summary", []byte("a11"), nil)(s.Summary(ctx, "a"))
	expect("logs", [][]byte{[]byte("a9"), []byte("a10")}, nil)(s.Logs(ctx, "a", 9, 11))
	expect("logs past the end", nil, store.ErrNotFound)(s.Logs(ctx, "a", 11, 13))
	expect("notes", []byte("a3"), nil)(s.Notes(ctx, "a", 3))
	expect("a spooled body", large, nil)(s.Bodies(ctx, "a", 1, 2, len(large)))
	expect("a body after a spooled one", []byte{0, 255}, nil)(s.Bodies(ctx, "a", 1, 2+len(large), 2))

	errs = append(errs, s.Remove(ctx, "a"), s.Remove(ctx, "never stored"))
	expect("summaries after a removal", [][]byte{[]byte("ab11")}, nil)(s.Summaries(ctx))
	expect("a removed summary", nil, store.ErrNotFound)(s.Summary(ctx, "a"))
	expect("removed logs", nil, store.ErrNotFound)(s.Logs(ctx, "a", 0, 1))
	expect("removed notes", nil, store.ErrNotFound)(s.Notes(ctx, "a", 0))
	expect("removed bodies", nil, store.ErrNotFound)(s.Bodies(ctx, "a", 0, 0, 1))
	expect("the other crawl's bodies", []byte("ab0"), nil)(s.Bodies(ctx, "ab", 0, 0, 3))

	for range 2 {
		unlock, err := s.Lock(ctx, "a")
		if err != nil {
			return errors.Join(append(errs, err)...)
		}
		expect("a held lock", true, nil)(s.Locked(ctx, "a"))
		expect("another crawl's lock", false, nil)(s.Locked(ctx, "ab"))
		expect("a second lock", nil, store.ErrLocked)(s.Lock(ctx, "a"))
		unlock()
	}
	return errors.Join(errs...)
}
