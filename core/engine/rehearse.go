package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"spinneret/core/crawl"
	"spinneret/core/fetch"
	"spinneret/core/spider"
	"spinneret/core/store"
)

// rehearsalPage has a little of most kinds of markup. Its links lead to ever new pages.
const rehearsalPage = `<!doctype html><html lang=en><meta charset="utf-8"><title>Rehearsal &amp; café</title>
<link rel="stylesheet" href="/s.css?v=1"><link rel="next" href="../%[1]d.html"><script src="/s.js"></script><!-- note -->
<body class="page"><svg viewBox="0 0 1 1"><path d="M0 0"/></svg><img src="i.png" alt="x"><a href="https://other.invalid/é %[1]d">out</a>%[2]s`

const rehearsalSection = `<div class="section" id="s%[1]d"><h2><a name="n%[1]d" class='x' href="#s%[1]d" title="t">&para;</a></h2>
<p>Some <em>words</em>, and then <a href="/f%[2]d/%[1]d.html">a <code class="c">link</code></a>
<a href="/f%[2]d/%[1]d.html#s">twice</a> in a <span class="s">sentence</span> of ordinary length.</p></div>
`

// Rehearse crawls a made-up site, with no network and no storage, until it is
// through or a real crawl starts. A browser optimises only the wasm that it has
// seen run hot, which costs about as much as a thousand pages do. This moves
// that cost into the time when the user is typing a URL.
func (e *Engine) Rehearse() (crawl.Summary, error) {
	site := fetch.Func(func(_ context.Context, request *fetch.Request) (*fetch.Response, error) {
		name := fetch.BodyOf([]byte(request.URL))
		seed := int(name.Hash() % 5000)
		var sections strings.Builder
		for i := range 30 {
			fmt.Fprintf(&sections, rehearsalSection, seed+i, i%3)
		}
		body := fmt.Appendf(nil, rehearsalPage, seed, &sections)
		return &fetch.Response{Status: 200, Header: fetch.Header{"content-type", "text/html"}, Body: fetch.BodyOf(body)}, nil
	})
	env := e.env
	env.Store = new(store.Memory)
	env.Fetcher = func(context.Context, crawl.Transport) (fetch.Fetcher, error) { return site, nil }
	env.Announce = func(pages []crawl.Page, _ crawl.Summary, consumed func()) {
		_, _ = json.Marshal(pages) // As announcing them would.
		consumed()
	}
	return spider.Run(e.unused, env, spider.Task{Start: []string{"https://rehearsal.invalid/"}, Options: []byte(`{"maxPages":800,"concurrency":32}`)})
}
