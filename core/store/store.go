// Package store declares where crawls are kept. A store knows batches of bytes
// and nothing of what they mean; package crawl gives them their meaning.
package store

import (
	"context"
	"errors"

	"spinneret/core/fetch"
)

// The failures that callers act on.
var (
	ErrNotFound = errors.New("no such stored crawl")
	ErrLocked   = errors.New("the crawl is in use, in this tab or another")
	ErrFull     = errors.New("the browser's storage quota is full")
)

// A Batch is what one transaction adds to a crawl.
type Batch struct {
	Seq     int    // Batches are numbered from 0, with no gaps.
	Summary []byte // Replaces the crawl's summary.
	Log     []byte
	Notes   []byte
	Bodies  []fetch.Body // Stored end to end, as one segment.
}

// A Store keeps crawls by id. Reading what is not there gives ErrNotFound.
type Store interface {
	// Commit stores all of a batch or none of it.
	Commit(ctx context.Context, id string, batch *Batch) error
	Remove(ctx context.Context, id string) error

	Summaries(ctx context.Context) ([][]byte, error)
	Summary(ctx context.Context, id string) ([]byte, error)
	// Logs returns the logs of batches from up to, but not including, to.
	Logs(ctx context.Context, id string, from, to int) ([][]byte, error)
	Notes(ctx context.Context, id string, seq int) ([]byte, error)
	// Bodies returns a stretch of a batch's segment.
	Bodies(ctx context.Context, id string, seq, offset, size int) ([]byte, error)

	// Lock makes the caller the crawl's only writer, or soon fails with
	// ErrLocked. The lock ends with unlock, or with the process that took it.
	Lock(ctx context.Context, id string) (unlock func(), err error)
	Locked(ctx context.Context, id string) (bool, error)

	// NewSpool returns a spool that Commit can store without reading it back.
	NewSpool() fetch.Spool
}
