package crawl

import (
	"context"
	"encoding/json"
	"maps"
	"time"

	"spinneret/core/fetch"
	"spinneret/core/store"
	"spinneret/core/wire"
)

// A Writer changes a crawl's graph and logs each change into the open batch.
// Its user must hold the crawl's lock. It is for one goroutine at a time.
type Writer struct {
	*Reader
	log, notes wire.Writer
	bodies     []fetch.Body
	bodyBytes  int
}

// Create returns a writer for a new crawl. Nothing is stored until a batch is.
func Create(s store.Store, id string, options Options, now time.Time) *Writer {
	summary := Summary{ID: id, State: Running, Options: options, Created: now.UnixMilli(), Hosts: []string{}, Verdicts: map[Verdict]int{}}
	return &Writer{Reader: &Reader{Summary: summary, store: s}}
}

// Edit returns a writer for a stored crawl.
func Edit(ctx context.Context, s store.Store, id string) (*Writer, error) {
	r, err := Open(ctx, s, id)
	return &Writer{Reader: r}, err
}

// Intern returns a canonical URL's ID, adding it if it is new.
func (w *Writer) Intern(url string) ID {
	if id, ok := w.ids[url]; ok {
		return id
	}
	w.log.Int(entryURL)
	w.log.Text(url)
	return w.add(url)
}

// SetPlace records how a node is reached.
func (w *Writer) SetPlace(id ID, place Place) {
	if n := w.Nodes[id]; n.Place != place {
		n.Place = place
		w.entry(entryPlace, id)
		place.encode(&w.log)
	}
}

// Attach stores a note and a body, either of which may be nil, and points rec
// at them. SetRecord must follow.
func (w *Writer) Attach(rec *Record, note *Note, body *fetch.Body) {
	if note != nil {
		at := len(w.notes.Buf)
		note.encode(&w.notes)
		rec.Note = Ref{w.Summary.Batches, at, len(w.notes.Buf) - at}
	}
	if body != nil {
		rec.Body = Ref{w.Summary.Batches, w.bodyBytes, body.Size}
		rec.Flags |= HasBody
		w.bodies = append(w.bodies, *body)
		w.bodyBytes += body.Size
	}
}

// SetRecord gives a node its result, or with nil takes it away.
func (w *Writer) SetRecord(id ID, rec *Record) {
	n, s := w.Nodes[id], &w.Summary
	if old := n.Record; old != nil {
		s.Pages--
		if s.Verdicts[old.Verdict]--; s.Verdicts[old.Verdict] == 0 {
			delete(s.Verdicts, old.Verdict)
		}
	}
	if n.Record = rec; rec == nil {
		w.entry(entryForget, id)
		return
	}
	s.Pages++
	s.Verdicts[rec.Verdict]++
	w.entry(entryRecord, id)
	rec.encode(&w.log)
}

func (w *Writer) entry(kind int, id ID) {
	w.log.Int(kind)
	w.log.Int(int(id))
}

// Unsealed returns the size of the open batch.
func (w *Writer) Unsealed() int { return len(w.log.Buf) + len(w.notes.Buf) + w.bodyBytes }

// Seal closes the open batch and returns it with the summary that it holds.
// Batches must be committed in order.
func (w *Writer) Seal(now time.Time) (*store.Batch, Summary) {
	w.log.Int(entryTime)
	encodeTime(&w.log, now)
	batch := &store.Batch{Seq: w.Summary.Batches, Log: w.log.Buf, Notes: w.notes.Buf, Bodies: w.bodies}
	w.Summary.Size += w.Unsealed()
	w.Summary.Batches++
	w.Sealed = append(w.Sealed, now)
	*w = Writer{Reader: w.Reader}

	summary := w.Summary.Public()
	batch.Summary, _ = json.Marshal(summary) // Nothing in a summary can fail to marshal.
	return batch, summary
}

// Public returns a copy of s that is safe to store or show: one with no credentials.
func (s Summary) Public() Summary {
	s.Verdicts, s.Options.Headers, s.Options.Auth = maps.Clone(s.Verdicts), nil, ""
	return s
}

// Commit seals the open batch and stores it.
func (w *Writer) Commit(ctx context.Context, now time.Time) (Summary, error) {
	batch, summary := w.Seal(now)
	return summary, w.store.Commit(ctx, summary.ID, batch)
}

// Restate stores a change to a crawl's summary alone. The caller holds the lock.
func Restate(ctx context.Context, s store.Store, summary *Summary, now time.Time) error {
	if summary.Batches == 0 {
		return store.ErrNotFound
	}
	w := Writer{Reader: &Reader{Summary: *summary, store: s}}
	stored, err := w.Commit(ctx, now)
	if err == nil {
		*summary = stored
	}
	return err
}
