package export

import (
	"bytes"
	"context"
	"io"
	"strings"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/export/warc"
	"spinneret/core/fetch"
	"spinneret/core/report"
	"spinneret/core/store"
)

// A source reads a crawl from end to end in bounded memory, and counts the progress.
type source struct {
	*report.Report
	store store.Store

	// A Reader keeps the notes that it has read, for questions that come again.
	// An export reads each once, so it takes a blank copy from time to time.
	blank, notes crawl.Reader
	noted        int

	progress Progress
	tell     func(Progress)
}

const maxNoted = 8 << 20

func newSource(s store.Store, r *crawl.Reader, tell func(Progress)) source {
	return source{Report: report.New(r, nil), store: s, blank: *r, notes: *r, tell: tell}
}

func (s *source) created() time.Time { return time.UnixMilli(s.Summary.Created).UTC() }

// fetched returns when a record's answer was asked for.
func (s *source) fetched(rec *crawl.Record) time.Time {
	if rec.Timing.Start.IsZero() {
		return s.created()
	}
	return rec.Timing.Start.UTC()
}

func (s *source) note(ctx context.Context, rec *crawl.Record) (crawl.Note, error) {
	if s.noted += rec.Note.Size; s.noted > maxNoted {
		s.notes, s.noted = s.blank, 0
	}
	return s.notes.Note(ctx, rec)
}

// expect adds to the work that is to be done.
func (s *source) expect(work int) { s.progress.Total += work }

// advance counts work as done, and returns an error once ctx has ended.
func (s *source) advance(ctx context.Context, work int) error {
	s.progress.Done += work
	s.tell(s.progress)
	return ctx.Err()
}

// where returns those of the pages whose node passes a test.
func (s *source) where(ids []crawl.ID, test func(*crawl.Node) bool) (chosen []crawl.ID) {
	for _, id := range ids {
		if test(s.Nodes[id]) {
			chosen = append(chosen, id)
		}
	}
	return chosen
}

func hasBody(n *crawl.Node) bool { return n.Record != nil && n.Record.Flags&crawl.HasBody != 0 }

func isHTML(n *crawl.Node) bool { return hasBody(n) && n.Record.Kind == document.HTML }

// A body is a stored body. A document's is in data; any other may be too large for that.
type body struct {
	data []byte
	warc.Payload
}

// held is a payload in memory.
type held []byte

func (h held) Len() int { return len(h) }

func (h held) WriteTo(w io.Writer) (int64, error) { return bytes.NewReader(h).WriteTo(w) }

// streamed is a payload that comes from the store a piece at a time.
type streamed struct {
	size int
	read func(offset, size int) ([]byte, error)
}

func (s streamed) Len() int { return s.size }

func (s streamed) WriteTo(w io.Writer) (int64, error) {
	for at := 0; at < s.size; at += fetch.MemoryLimit {
		piece, err := s.read(at, min(fetch.MemoryLimit, s.size-at))
		if err == nil {
			_, err = w.Write(piece)
		}
		if err != nil {
			return int64(at), err
		}
	}
	return int64(s.size), nil
}

// eachBody calls f for each of the nodes, all of which have a body, in the order that is fastest.
func (s *source) eachBody(ctx context.Context, ids []crawl.ID, f func(crawl.ID, body) error) error {
	const perFile = 2000 // A file costs about as much as this many of its bytes.
	var small, large []crawl.ID
	for _, id := range ids {
		rec := s.Nodes[id].Record
		s.expect(rec.Body.Size + perFile)
		if rec.Body.Size > fetch.MemoryLimit && rec.Kind == document.Other {
			large = append(large, id)
		} else {
			small = append(small, id)
		}
	}
	visit := func(id crawl.ID, b body) error {
		if err := f(id, b); err != nil {
			return err
		}
		return s.advance(ctx, b.Len()+perFile)
	}
	err := s.EachBody(ctx, small, func(id crawl.ID, _ *crawl.Record, data []byte) error { return visit(id, body{data, held(data)}) })
	for i := 0; i < len(large) && err == nil; i++ {
		ref := s.Nodes[large[i]].Record.Body
		err = visit(large[i], body{Payload: streamed{ref.Size, func(offset, size int) ([]byte, error) {
			return s.store.Bodies(ctx, s.Summary.ID, ref.Seq, ref.Offset+offset, size)
		}}})
	}
	return err
}

// deflateLevel is for klauspost's deflate. In wasm it is nearly twice as fast as
// native zlib at the one level that CompressionStream has, for a tenth more bytes.
const deflateLevel = 2

// isPacked reports whether a type is compressed already.
func isPacked(contentType string) bool {
	mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	kind, subtype, _ := strings.Cut(strings.TrimSpace(mediaType), "/")
	switch strings.TrimPrefix(subtype, "x-") {
	case "png", "jpeg", "gif", "webp", "avif", "woff", "woff2", "font-woff", "zip", "epub+zip", "gzip", "bzip2", "xz", "zstd", "7z-compressed":
		return true
	}
	return kind == "video" || kind == "audio"
}
