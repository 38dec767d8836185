package crawl

import (
	"maps"
	"slices"
	"time"

	"spinneret/core/document"
	"spinneret/core/fetch"
	"spinneret/core/wire"
)

// The entries of a log. This file is the storage format: see docs/storage.md
// before changing it.
const (
	entryURL    = 1 // A new node, which takes the next ID.
	entryPlace  = 2
	entryRecord = 3
	entryForget = 4 // The node no longer has a record.
	entryTime   = 5 // When the batch was sealed.
)

// replay applies one batch's log and returns when it was sealed.
func (g *Graph) replay(log []byte, names interner) (sealed time.Time, _ error) {
	r := wire.NewReader(log)
	node := func() *Node {
		if id := r.Uint64(); id < uint64(len(g.Nodes)) {
			return g.Nodes[id]
		}
		r.Fail()
		return new(Node)
	}
	for r.More() {
		switch r.Int() {
		case entryURL:
			g.add(r.Text())
		case entryPlace:
			node().Place = Place{int32(r.Int() - 1), ID(r.Int() - 1), Marks(r.Int())}
		case entryRecord:
			node().Record = decodeRecord(r, names)
		case entryForget:
			node().Record = nil
		case entryTime:
			sealed = decodeTime(r)
		default:
			r.Fail()
		}
	}
	return sealed, r.Err()
}

func (p Place) encode(w *wire.Writer) {
	w.Int(int(p.Depth) + 1)
	w.Int(int(p.Parent) + 1)
	w.Int(int(p.Marks))
}

func (rec *Record) encode(w *wire.Writer) {
	for _, s := range [...]string{string(rec.Verdict), string(rec.Cause), rec.ContentType, rec.Detail, rec.Location, rec.Title} {
		w.Text(s)
	}
	for _, n := range [...]int{
		rec.Status, rec.Size, int(rec.Kind), int(rec.Flags),
		rec.Body.Seq, rec.Body.Offset, rec.Body.Size, rec.Note.Seq, rec.Note.Offset, rec.Note.Size,
	} {
		w.Int(n)
	}
	w.Uint64(rec.Hash)
	encodeTime(w, rec.Timing.Start)
	for _, d := range [...]time.Duration{rec.Timing.Wait, rec.Timing.Fetch, rec.Timing.Parse} {
		w.Int(int(d.Microseconds()))
	}
	w.Int(len(rec.Edges))
	for _, e := range rec.Edges {
		w.Uint64(uint64(e))
	}
	w.Int(len(rec.Data))
	if len(rec.Data) > 0 {
		for _, name := range slices.Sorted(maps.Keys(rec.Data)) {
			w.Text(name)
			w.Texts(rec.Data[name])
		}
	}
}

func decodeRecord(r *wire.Reader, names interner) *Record {
	micros := func() time.Duration { return time.Duration(r.Int()) * time.Microsecond }
	rec := &Record{
		Verdict: Verdict(names.read(r)), Cause: Cause(names.read(r)), ContentType: names.read(r),
		Detail: r.Text(), Location: r.Text(), Title: r.Text(),
		Status: r.Int(), Size: r.Int(), Kind: document.Kind(r.Int()), Flags: Flags(r.Int()),
		Body: Ref{r.Int(), r.Int(), r.Int()}, Note: Ref{r.Int(), r.Int(), r.Int()},
		Hash: r.Uint64(), Timing: Timing{decodeTime(r), micros(), micros(), micros()},
		Edges: make([]Edge, r.Count()),
	}
	for i := range rec.Edges {
		rec.Edges[i] = Edge(r.Uint64())
	}
	if n := r.Count(); n > 0 {
		rec.Data = make(map[string][]string, n)
		for range n {
			rec.Data[names.read(r)] = append([]string{}, r.Texts()...)
		}
	}
	return rec
}

func encodeTime(w *wire.Writer, t time.Time) {
	if t.IsZero() {
		w.Int(0)
	} else {
		w.Int(int(t.UnixMicro()) + 1)
	}
}

func decodeTime(r *wire.Reader) time.Time {
	if n := r.Int(); n != 0 {
		return time.UnixMicro(int64(n - 1))
	}
	return time.Time{}
}

// An interner shares the few strings that most records repeat.
type interner map[string]string

func (names interner) read(r *wire.Reader) string {
	b := r.Bytes()
	s, ok := names[string(b)]
	if !ok {
		s = string(b)
		names[s] = s
	}
	return s
}

// A Note is the part of a result that only reports read. It is stored apart
// from the log, so that opening a crawl does not pay for it.
type Note struct {
	Header  fetch.Header
	Outline []byte // For document.DecodeOutline; empty unless the page was parsed.
}

func (n *Note) encode(w *wire.Writer) {
	w.Bytes(n.Outline)
	w.Texts(n.Header)
}

func decodeNote(data []byte) (Note, error) {
	r := wire.NewReader(data)
	return Note{Outline: r.Bytes(), Header: r.Texts()}, r.Err()
}
