package store

import (
	"context"
	"sync"

	"spinneret/core/fetch"
)

// Memory is a Store for simulations and tests. The zero value is empty.
type Memory struct {
	mu     sync.Mutex
	crawls map[string][]memoryBatch
	locks  sync.Map
}

type memoryBatch struct{ summary, log, notes, bodies []byte }

// Commit implements Store.
func (m *Memory) Commit(ctx context.Context, id string, b *Batch) error {
	stored := memoryBatch{summary: b.Summary, log: b.Log, notes: b.Notes}
	for _, body := range b.Bodies {
		data, err := body.ReadAll(ctx)
		if err != nil {
			return err
		}
		stored.bodies = append(stored.bodies, data...)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.crawls == nil {
		m.crawls = map[string][]memoryBatch{}
	}
	m.crawls[id] = append(m.crawls[id][:b.Seq], stored)
	return nil
}

// Remove implements Store.
func (m *Memory) Remove(_ context.Context, id string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.crawls, id)
	return nil
}

// Summaries implements Store.
func (m *Memory) Summaries(context.Context) (all [][]byte, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, batches := range m.crawls {
		all = append(all, batches[len(batches)-1].summary)
	}
	return all, nil
}

// batches returns a crawl's batches, of which there must be at least n.
func (m *Memory) batches(id string, n int) ([]memoryBatch, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.crawls[id]) < n {
		return nil, ErrNotFound
	}
	return m.crawls[id], nil
}

// Summary implements Store.
func (m *Memory) Summary(_ context.Context, id string) ([]byte, error) {
	batches, err := m.batches(id, 1)
	if err != nil {
		return nil, err
	}
	return batches[len(batches)-1].summary, nil
}

// Logs implements Store.
func (m *Memory) Logs(_ context.Context, id string, from, to int) (logs [][]byte, _ error) {
	batches, err := m.batches(id, to)
	if err != nil {
		return nil, err
	}
	for _, b := range batches[from:to] {
		logs = append(logs, b.log)
	}
	return logs, nil
}

// Notes implements Store.
func (m *Memory) Notes(_ context.Context, id string, seq int) ([]byte, error) {
	batches, err := m.batches(id, seq+1)
	if err != nil {
		return nil, err
	}
	return batches[seq].notes, nil
}

// Bodies implements Store.
func (m *Memory) Bodies(_ context.Context, id string, seq, offset, size int) ([]byte, error) {
	batches, err := m.batches(id, seq+1)
	if err != nil {
		return nil, err
	}
	return append([]byte(nil), batches[seq].bodies[offset:offset+size]...), nil
}

// Lock implements Store.
func (m *Memory) Lock(_ context.Context, id string) (func(), error) {
	if _, held := m.locks.LoadOrStore(id, true); held {
		return nil, ErrLocked
	}
	return func() { m.locks.Delete(id) }, nil
}

// Locked implements Store.
func (m *Memory) Locked(_ context.Context, id string) (bool, error) {
	_, held := m.locks.Load(id)
	return held, nil
}

// NewSpool implements Store.
func (m *Memory) NewSpool() fetch.Spool { return new(memorySpool) }

type memorySpool []byte

func (s *memorySpool) Write(p []byte) error {
	*s = append(*s, p...)
	return nil
}

func (s *memorySpool) ReadAll(context.Context) ([]byte, error) { return *s, nil }
