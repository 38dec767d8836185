package spider

import (
	"context"

	"spinneret/core/crawl"
	"spinneret/core/fetch"
)

// MaxBody is the most decoded bytes of one response that a crawl reads.
const MaxBody = maxBody

// Replay judges and parses a response that came from an archive, exactly as if
// it had just been fetched. It adds the links, note and body to w, and returns
// the record for SetRecord.
func Replay(ctx context.Context, w *crawl.Writer, parser Parser, url string, response *fetch.Response) *crawl.Record {
	v := new(visit)
	j := &job{run: &run{Env: Env{Parser: parser}, large: make(chan struct{}, 1)}, request: fetch.Request{URL: url}, visit: v}
	j.accept(v, response)
	j.Parse(ctx)
	rec, body := v.record, &v.body
	rec.Edges = make([]crawl.Edge, len(v.targets))
	for i, target := range v.targets {
		rec.Edges[i] = crawl.NewEdge(w.Intern(target.URL), target.Roles)
	}
	if !v.keep {
		body = nil
	}
	w.Attach(&rec, v.note, body)
	return &rec
}
