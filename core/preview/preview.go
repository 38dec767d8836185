// Package preview turns a stored page into one self-contained document that is
// safe to show in a sandboxed frame: it has no script, and no URL to request.
package preview

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/report"
	"spinneret/core/weburl"
)

// maxInlined bounds the styles, images and fonts in one preview. Every use
// counts, for a page may repeat one image ten thousand times.
const maxInlined = 16 << 20

// A link first becomes a ticket that names its node. Only the tickets that
// survive the cleaning are exchanged for content.
const (
	ticketPrefix = "spinneret-stored:"
	nothing      = "data:,"
)

var (
	ticket     = regexp.MustCompile(ticketPrefix + `(\d+)`)
	importRule = regexp.MustCompile(`(?i)@import\s*(?:url\(\s*)?"` + ticketPrefix + `(\d+)"\s*\)?\s*(layer(?:\(([^)]*)\))?)?\s*(supports\([^;]*?\)+)?([^;]*);?`)
	plainType  = regexp.MustCompile(`^[\w.+-]+/[\w.+-]+$`)
)

// Build returns the preview of a stored page or image, as HTML.
func Build(ctx context.Context, r *report.Report, url string) (string, error) {
	n, body, err := r.Stored(ctx, url)
	if err != nil {
		return "", err
	}
	in := &inliner{ctx: ctx, report: r, room: maxInlined, bodies: map[*crawl.Node][]byte{n: body}}
	var page []byte
	switch name := report.MediaType(n.Record); {
	case n.Record.Kind == document.HTML:
		page = in.issueTickets(n, body)
	case strings.HasPrefix(name, "image/"):
		id, _ := r.Lookup(n.URL)
		page = fmt.Appendf(nil, `<!doctype html><img alt="" style="max-width:100%%;max-height:95vh" src="%s%d">`, ticketPrefix, id)
	default:
		return "", fmt.Errorf("only pages and images have a preview, and the type of %s is %s", n.URL, name)
	}
	// The frame runs no script, so to it too the content of noscript is markup.
	root, err := html.ParseWithOptions(bytes.NewReader(page), html.ParseOptionEnableScripting(false))
	if err != nil {
		return "", fmt.Errorf("%s has no preview: %w", n.URL, err)
	}
	in.clean(root)
	var out strings.Builder
	err = html.Render(&out, root)
	return out.String(), cmp.Or(in.err, err)
}

// An inliner puts stored bodies in the place of links.
type inliner struct {
	ctx    context.Context
	report *report.Report
	room   int
	bodies map[*crawl.Node][]byte
	open   []*crawl.Node // The stylesheets being inlined, each imported by the one before.
	err    error
}

func (in *inliner) issueTickets(n *crawl.Node, body []byte) []byte {
	input := document.Input{URL: n.URL, ContentType: n.Record.ContentType, Body: body}
	out := document.Rewrite(input, func(url weburl.URL, link document.Link) (string, bool) {
		if id, ok := in.report.Lookup(url.Href); ok && link.Role&document.Asset != 0 {
			return fmt.Sprint(ticketPrefix, in.report.End(id)), true
		}
		return nothing, true
	})
	return bytes.TrimPrefix(out, []byte("\uFEFF"))
}

// redeem returns the node with that number and its body, or nil if there is no body or no room for it.
func (in *inliner) redeem(number string) (*crawl.Node, []byte) {
	const overhead = 256 // So that a tree of tiny imports ends too.
	id, err := strconv.Atoi(number)
	if in.err = cmp.Or(in.err, in.report.Breathe(in.ctx)); in.err != nil || err != nil || id >= len(in.report.Nodes) {
		return nil, nil
	}
	n := in.report.Nodes[id]
	if n.Record == nil || n.Record.Flags&crawl.HasBody == 0 || n.Record.Body.Size+overhead > in.room {
		return nil, nil
	}
	in.room -= n.Record.Body.Size + overhead
	if _, ok := in.bodies[n]; !ok {
		in.bodies[n], in.err = in.report.Body(in.ctx, n.Record)
	}
	return n, in.bodies[n]
}

// files exchanges each ticket in text for a data URL.
func (in *inliner) files(text string) string {
	return ticket.ReplaceAllStringFunc(text, func(found string) string {
		n, body := in.redeem(found[len(ticketPrefix):])
		if n == nil {
			return nothing
		}
		name := report.MediaType(n.Record)
		if !plainType.MatchString(name) {
			name = "application/octet-stream"
		}
		return "data:" + name + ";base64," + base64.StdEncoding.EncodeToString(body)
	})
}

// sheet returns the stylesheet with that number, and all that it imports.
func (in *inliner) sheet(number string) string {
	n, body := in.redeem(number)
	if n == nil || n.Record.Kind != document.CSS || slices.Contains(in.open, n) {
		return ""
	}
	in.open = append(in.open, n)
	defer func() { in.open = in.open[:len(in.open)-1] }()
	return in.imports(string(in.issueTickets(n, body)))
}

// imports replaces each import rule with the sheet that it names, under the same
// conditions. A data URL would not do: the app's own policy forbids those as styles.
func (in *inliner) imports(css string) string {
	return importRule.ReplaceAllStringFunc(css, func(rule string) string {
		m := importRule.FindStringSubmatch(rule)
		sheet := in.sheet(m[1])
		if m[2] != "" {
			sheet = "@layer " + m[3] + "{" + sheet + "}"
		}
		if m[4] != "" {
			sheet = "@supports " + m[4][len("supports"):] + "{" + sheet + "}"
		}
		if media := strings.TrimSpace(m[5]); media != "" {
			sheet = "@media " + media + "{" + sheet + "}"
		}
		return sheet
	})
}
