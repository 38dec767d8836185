package spider

import (
	"context"

	"spinneret/core/crawl"
	"spinneret/core/fetch"
)

// Replay judges and parses a response that came from an archive, exactly as if
// it had just been fetched. It adds the links, note and body to w, and returns
// the record for SetRecord.
func Replay(ctx context.Context, w *crawl.Writer, parser Parser, url string, response *fetch.Response) *crawl.Record {
	v := new(visit)
	j := &job{run: &run{Env: Env{Parser: parser}, large: make(chan struct{}, 1)}, request: fetch.Request{URL: url}, visit: v}
	j.accept(v, response)
	j.Parse(ctx)
	return v.attach(w, new(v.record)) // A copy, which does not keep the body alive.
}
