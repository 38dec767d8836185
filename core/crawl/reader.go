package crawl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"spinneret/core/store"
	"spinneret/core/wire"
)

// A Reader is a stored crawl in memory. It takes no lock, so it can follow a
// crawl that is running elsewhere. It is for one goroutine at a time.
type Reader struct {
	Graph
	Summary Summary
	Sealed  []time.Time // When each batch was handed to the store.

	store store.Store
	names interner
	notes map[int][]byte // By batch.
	noted int            // Bytes in notes.
}

// maxNoted bounds the notes that a reader keeps in memory.
const maxNoted = 128 << 20

// ErrNoBody reports a URL whose body the crawl does not have.
var ErrNoBody = errors.New("no body is stored")

// Describe returns a stored crawl's summary. One that says it is running while
// nobody holds its lock was interrupted.
func Describe(ctx context.Context, s store.Store, id string) (Summary, error) {
	summary, err := loadSummary(ctx, s, id)
	if err != nil || summary.State != Running {
		return summary, err
	}
	if locked, err := s.Locked(ctx, id); err != nil || locked {
		return summary, err
	}
	// It may have finished in the meantime.
	if summary, err = loadSummary(ctx, s, id); summary.State == Running {
		summary.Stop(Paused, Interrupted.Notice(""))
	}
	return summary, err
}

func loadSummary(ctx context.Context, s store.Store, id string) (summary Summary, _ error) {
	data, err := s.Summary(ctx, id)
	if err != nil {
		return summary, fmt.Errorf("crawl %s: %w", id, err)
	}
	return summary, json.Unmarshal(data, &summary)
}

// List describes every stored crawl, newest first.
func List(ctx context.Context, s store.Store) ([]Summary, error) {
	stored, err := s.Summaries(ctx)
	if err != nil {
		return nil, err
	}
	all := make([]Summary, len(stored))
	for i, data := range stored {
		if err := json.Unmarshal(data, &all[i]); err != nil {
			return nil, err
		}
		if all[i].State == Running {
			if fresh, err := Describe(ctx, s, all[i].ID); err == nil {
				all[i] = fresh
			}
		}
	}
	slices.SortFunc(all, func(a, b Summary) int { return cmp.Or(cmp.Compare(b.Created, a.Created), cmp.Compare(a.ID, b.ID)) })
	return all, nil
}

// Open reads a stored crawl.
func Open(ctx context.Context, s store.Store, id string) (*Reader, error) {
	r := &Reader{Summary: Summary{ID: id}, store: s, names: interner{}}
	return r, r.Refresh(ctx)
}

// Refresh catches up with whatever has been stored since.
func (r *Reader) Refresh(ctx context.Context) error {
	summary, err := Describe(ctx, r.store, r.Summary.ID)
	if err != nil {
		return err
	}
	// A few hundred at a time bounds both memory and the time between yields.
	for len(r.Sealed) < summary.Batches {
		logs, err := r.store.Logs(ctx, summary.ID, len(r.Sealed), min(len(r.Sealed)+256, summary.Batches))
		if err != nil {
			return fmt.Errorf("crawl %s: %w", summary.ID, err)
		}
		for _, log := range logs {
			sealed, err := r.replay(log, r.names)
			if err != nil {
				return fmt.Errorf("crawl %s, batch %d: %w", summary.ID, len(r.Sealed), err)
			}
			r.Sealed = append(r.Sealed, sealed)
		}
	}
	r.Summary = summary
	return nil
}

// Note returns a record's headers and outline.
func (r *Reader) Note(ctx context.Context, rec *Record) (Note, error) {
	data, err := r.noteBytes(ctx, rec.Note)
	if len(data) == 0 {
		return Note{}, err
	}
	return decodeNote(data)
}

// Outline is Note for callers that need no headers, which cost more to decode.
func (r *Reader) Outline(ctx context.Context, rec *Record) ([]byte, error) {
	data, err := r.noteBytes(ctx, rec.Note)
	return wire.NewReader(data).Bytes(), err
}

func (r *Reader) noteBytes(ctx context.Context, ref Ref) ([]byte, error) {
	if ref.Size == 0 {
		return nil, nil
	}
	notes, ok := r.notes[ref.Seq]
	if !ok {
		var err error
		if notes, err = r.store.Notes(ctx, r.Summary.ID, ref.Seq); err != nil {
			return nil, err
		}
		if r.notes == nil || r.noted > maxNoted {
			r.notes, r.noted = map[int][]byte{}, 0
		}
		r.notes[ref.Seq] = notes
		r.noted += len(notes)
	}
	return notes[ref.Offset:][:ref.Size], nil
}

// Body returns a record's body, byte for byte as it was decoded. Unlike the
// other methods, it may be called from any goroutine.
func (r *Reader) Body(ctx context.Context, rec *Record) ([]byte, error) {
	if rec == nil || rec.Flags&HasBody == 0 {
		return nil, ErrNoBody
	}
	return r.store.Bodies(ctx, r.Summary.ID, rec.Body.Seq, rec.Body.Offset, rec.Body.Size)
}

// EachBody calls f for each of the nodes that has a body, in storage order. It
// reads neighbours together, which is many times faster than calling Body.
func (r *Reader) EachBody(ctx context.Context, ids []ID, f func(id ID, rec *Record, body []byte) error) error {
	const stretch = 4 << 20
	type item struct {
		id  ID
		rec *Record
	}
	items := make([]item, 0, len(ids))
	for _, id := range ids {
		if rec := r.Nodes[id].Record; rec != nil && rec.Flags&HasBody != 0 {
			items = append(items, item{id, rec})
		}
	}
	slices.SortFunc(items, func(a, b item) int {
		x, y := a.rec.Body, b.rec.Body
		return cmp.Or(x.Seq-y.Seq, x.Offset-y.Offset, x.Size-y.Size)
	})
	end := func(i int) int { return items[i].rec.Body.Offset + items[i].rec.Body.Size }
	for len(items) > 0 {
		first, n := items[0].rec.Body, 1
		for n < len(items) && items[n].rec.Body.Seq == first.Seq && end(n)-first.Offset <= stretch {
			n++
		}
		data, err := r.store.Bodies(ctx, r.Summary.ID, first.Seq, first.Offset, end(n-1)-first.Offset)
		if err != nil {
			return err
		}
		for _, it := range items[:n] {
			size := it.rec.Body.Size
			if err := f(it.id, it.rec, data[it.rec.Body.Offset-first.Offset:][:size:size]); err != nil {
				return err
			}
		}
		items = items[n:]
	}
	return nil
}
