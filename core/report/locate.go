package report

import (
	"context"
	"fmt"
	"strings"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/weburl"
)

// Home returns the URL in which the first start URL's redirects end.
func (r *Report) Home() string {
	if id, ok := r.Lookup(r.Summary.URL); ok {
		return r.Nodes[r.End(id)].URL
	}
	return r.Summary.URL
}

// Locate finds a URL as a person would write it: whole, with no scheme, or as a
// path on the crawl's first site. Any fragment is ignored.
func (r *Report) Locate(text string) (crawl.ID, error) {
	if id, ok := r.Lookup(text); ok {
		return id, nil
	}
	base := r.Home()
	typed, _ := weburl.Typed(text)
	relative, _ := weburl.Resolve(base, text)
	schemeless, _ := weburl.Resolve(base, "//"+strings.TrimSpace(text))
	for _, url := range []weburl.URL{typed, relative, schemeless} {
		if id, ok := r.Lookup(url.Href); ok {
			return id, nil
		}
	}
	return crawl.None, fmt.Errorf("%q is not a URL of this crawl", weburl.Redact(text))
}

// Stored returns the node in which a URL's redirects end, and its body.
func (r *Report) Stored(ctx context.Context, text string) (*crawl.Node, []byte, error) {
	id, err := r.Locate(text)
	if err != nil {
		return nil, nil, err
	}
	n := r.Nodes[r.End(id)]
	if rec := n.Record; rec == nil || rec.Flags&crawl.HasBody == 0 {
		return nil, nil, fmt.Errorf("%w for %s. %s", crawl.ErrNoBody, n.URL, whyNoBody(rec))
	}
	body, err := r.Body(ctx, n.Record)
	return n, body, err
}

// Source returns the stored body of a URL as text.
func (r *Report) Source(ctx context.Context, url string) (Text, error) {
	const most = 4 << 20
	n, body, err := r.Stored(ctx, url)
	if err != nil {
		return Text{}, err
	}
	if !isText(n.Record) {
		return Text{}, fmt.Errorf("%s is not text: its type is %s", n.URL, MediaType(n.Record))
	}
	text, _ := document.Decode(n.Record.ContentType, body)
	return Text{string(text[:min(len(text), most)]), len(text) > most}, nil
}

func isText(rec *crawl.Record) bool {
	name := MediaType(rec)
	return rec.Kind != document.Other || isType(name, "text") ||
		strings.HasSuffix(name, "json") || strings.HasSuffix(name, "xml") || strings.HasSuffix(name, "script")
}

func whyNoBody(rec *crawl.Record) string {
	switch {
	case rec == nil:
		return "It has not been requested."
	case rec.Cause != "":
		return rec.Cause.Words(rec.Detail)
	case rec.Flags&crawl.External != 0:
		return "It is outside the crawl's scope, and was only checked."
	}
	return crawl.BadStatus.Words(fmt.Sprint(rec.Status))
}
