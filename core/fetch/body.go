package fetch

import (
	"context"

	"github.com/cespare/xxhash/v2"
)

// MemoryLimit is the most of one body that is held in memory.
const MemoryLimit = 4 << 20

// A Spool holds a large body outside Go's memory, which in wasm never shrinks.
type Spool interface {
	// Write appends a copy of p. It must not block.
	Write(p []byte) error
	ReadAll(ctx context.Context) ([]byte, error)
}

// A Body collects a response as it streams in. Past MemoryLimit it moves to a
// spool, if NewSpool is set.
type Body struct {
	NewSpool func() Spool

	Bytes []byte // The whole body, unless it is in Spool.
	Spool Spool
	Size  int

	digest *xxhash.Digest
}

// BodyOf returns a body that holds data.
func BodyOf(data []byte) Body { return Body{Bytes: data, Size: len(data)} }

// Write appends a copy of p. Give Bytes its capacity first if the size is known.
func (b *Body) Write(p []byte) (int, error) {
	b.Size += len(p)
	if b.Spool == nil {
		if b.Size <= MemoryLimit || b.NewSpool == nil {
			b.Bytes = append(b.Bytes, p...)
			return len(p), nil
		}
		b.Spool, b.digest = b.NewSpool(), xxhash.New()
		if err := b.spill(b.Bytes); err != nil {
			return 0, err
		}
		b.Bytes = nil
	}
	return len(p), b.spill(p)
}

func (b *Body) spill(p []byte) error {
	_, _ = b.digest.Write(p) // It cannot fail.
	return b.Spool.Write(p)
}

// Hash identifies the content.
func (b *Body) Hash() uint64 {
	if b.Spool != nil {
		return b.digest.Sum64()
	}
	return xxhash.Sum64(b.Bytes)
}

// ReadAll returns the whole body, wherever it is.
func (b *Body) ReadAll(ctx context.Context) ([]byte, error) {
	if b.Spool != nil {
		return b.Spool.ReadAll(ctx)
	}
	return b.Bytes, nil
}
