package report

import (
	"context"
	"fmt"
	"strings"

	"spinneret/core/crawl"
	"spinneret/core/weburl"
)

// Locate finds a URL as a person would write it: whole, with no scheme, or as a
// path on the crawl's first site. Any fragment is ignored.
func (r *Report) Locate(text string) (crawl.ID, error) {
	if id, ok := r.Lookup(text); ok {
		return id, nil
	}
	base := r.Summary.URL
	if len(r.Nodes) > 0 {
		base = r.Nodes[r.End(0)].URL
	}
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
