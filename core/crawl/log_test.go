package crawl

import (
	"reflect"
	"testing"
	"time"

	"spinneret/core/document"
	"spinneret/core/fetch"
	"spinneret/core/store"
)

func TestAReaderSeesWhatTheWriterSaw(t *testing.T) {
	s, now := new(store.Memory), time.UnixMicro(1234567)
	w := Create(s, "id", Defaults(), now)
	a, b := w.Intern("http://a.test/"), w.Intern("http://a.test/b")
	rec := &Record{
		Verdict: OK, Status: 200, Cause: TooLarge, Detail: "d", Location: "l", ContentType: "c", Title: "거미", Size: 4, Hash: 1 << 63,
		Kind: document.CSS, Flags: Unchanged, Timing: Timing{now, time.Second, time.Millisecond, time.Microsecond},
		Data: map[string][]string{"none": {}, "two": {"1", "2"}}, Edges: []Edge{NewEdge(b, document.Asset)},
	}
	note := Note{Header: fetch.Header{"etag", "1"}, Outline: []byte("outline")}
	w.Attach(rec, &note, new(fetch.BodyOf([]byte("body"))))
	w.SetRecord(a, rec)
	w.SetRecord(b, &Record{Verdict: Broken})
	w.SetPlace(b, Place{1, a, InSitemap})
	if _, err := w.Commit(t.Context(), now); err != nil {
		t.Fatal(err)
	}
	r, err := Open(t.Context(), s, "id")
	if err != nil || r.Summary.Pages != 2 || r.Summary.State != Paused {
		t.Fatalf("an unlocked running crawl opened as %+v, %v", r.Summary, err)
	}
	w.SetRecord(b, nil)
	if _, err := w.Commit(t.Context(), now); err != nil {
		t.Fatal(err)
	}
	if err := r.Refresh(t.Context()); err != nil || !reflect.DeepEqual(r.Graph, w.Graph) {
		t.Fatalf("read %+v, wrote %+v, %v", r.Nodes[a].Record, rec, err)
	}
	body, _ := r.Body(t.Context(), rec)
	if got, err := r.Note(t.Context(), rec); err != nil || !reflect.DeepEqual(got, note) || string(body) != "body" {
		t.Fatalf("note %+v, body %q, %v", got, body, err)
	}
}
