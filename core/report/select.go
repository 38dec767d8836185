package report

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"spinneret/core/crawl"
	"spinneret/core/weburl"
)

// UnmarshalJSON refuses a misspelt filter, which would otherwise select every page.
func (q *Query) UnmarshalJSON(data []byte) error {
	type plain Query
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode((*plain)(q)); err != nil {
		return fmt.Errorf("query: %w", err)
	}
	return nil
}

// Select returns the window of pages that q asks for, and how many match in
// all. The caller must not change the list.
func (r *Report) Select(ctx context.Context, q Query) (ids []crawl.ID, total int, err error) {
	window := Window{q.Offset, q.Limit}
	q.Offset, q.Limit = 0, nil
	key, _ := json.Marshal(q) // Nothing in a query can fail to marshal.
	all, err := r.selection.get(r.Reader, string(key), func() ([]crawl.ID, error) {
		ids, err := r.filter(ctx, &q)
		if err != nil {
			return nil, err
		}
		return ids, r.sort(ids, q.Sort, q.Descending)
	})
	if err != nil {
		return nil, 0, err
	}
	ids, err = Cut(all, window)
	return ids, len(all), err
}

// Table is Select with the pages themselves.
func (r *Report) Table(ctx context.Context, q Query) (Table, error) {
	ids, total, err := r.Select(ctx, q)
	return Table{total, r.pages(ids)}, err
}

func (r *Report) pages(ids []crawl.ID) []crawl.Page {
	pages := make([]crawl.Page, len(ids))
	for i, id := range ids {
		pages[i] = r.Nodes[id].Page()
	}
	return pages
}

// Verdicts lists every verdict, the worst first.
func Verdicts() []crawl.Verdict {
	return []crawl.Verdict{crawl.Broken, crawl.Refused, crawl.Unchecked, crawl.Skipped, crawl.Redirect, crawl.OK}
}

func (r *Report) filter(ctx context.Context, q *Query) ([]crawl.ID, error) {
	if q.Verdict != "" && !slices.Contains(Verdicts(), q.Verdict) {
		return nil, fmt.Errorf("query verdict: expected one of %q, got %q", Verdicts(), q.Verdict)
	}
	terms, types := strings.Fields(Fold(weburl.Unescape(q.Text))), mediaTypes{}
	wanted := strings.ToLower(q.Type)
	ids := make([]crawl.ID, 0, r.Summary.Pages)
	err := r.Each(ctx, func(id crawl.ID, n *crawl.Node) error {
		if q.admits(n) && (wanted == "" || isType(types.of(n.Record), wanted)) && r.hasWords(id, terms) {
			ids = append(ids, id)
		}
		return nil
	})
	return ids, err
}

func (q *Query) admits(n *crawl.Node) bool {
	rec := n.Record
	ms := int(rec.Timing.Fetch / time.Millisecond)
	return (q.Verdict == "" || rec.Verdict == q.Verdict) &&
		(q.Status == nil || rec.Status == *q.Status) &&
		(q.Depth == nil || int(max(n.Depth, 0)) == *q.Depth) &&
		int(max(n.Depth, 0)) >= q.MinDepth &&
		(q.External == nil || rec.Flags&crawl.External != 0 == *q.External) &&
		(q.MinMs == nil || timed(rec) && ms >= *q.MinMs) &&
		(q.MaxMs == nil || timed(rec) && ms < *q.MaxMs) &&
		(!q.HasData || hasData(rec)) &&
		strings.HasPrefix(n.URL, q.Prefix)
}

// timed is false where no request was made, so that such a page does not pass for a fast one.
func timed(rec *crawl.Record) bool { return !rec.Timing.Start.IsZero() }

func hasData(rec *crawl.Record) bool {
	for _, values := range rec.Data {
		if len(values) > 0 {
			return true
		}
	}
	return false
}

// Fold gives the form in which texts are compared. macOS writes Korean file
// names decomposed, and a keyboard types them composed.
func Fold(text string) string {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return strings.ToLower(norm.NFC.String(text))
		}
	}
	return strings.ToLower(text)
}

// folded is a page's URL and title for comparing. Kept apart, most need no copy.
type folded struct{ url, title string }

func (r *Report) hasWords(id crawl.ID, terms []string) bool {
	if len(terms) == 0 {
		return true
	}
	words, stale := r.words.at(&r.Graph, id)
	if n := r.Nodes[id]; stale {
		words.of, words.value = n.Record, folded{Fold(weburl.Unescape(n.URL)), Fold(n.Record.Title)}
	}
	for _, term := range terms {
		unwanted := len(term) > 1 && term[0] == '-'
		if unwanted {
			term = term[1:]
		}
		if has := strings.Contains(words.value.title, term) || strings.Contains(words.value.url, term); has == unwanted {
			return false
		}
	}
	return true
}

// MediaType returns a record's Content-Type in lower case and with no parameters, or "none".
func MediaType(rec *crawl.Record) string {
	name, _, _ := strings.Cut(strings.ToLower(rec.ContentType), ";")
	return cmp.Or(strings.TrimSpace(name), "none")
}

// mediaTypes remembers the media types of the few Content-Type headers that a site sends.
type mediaTypes map[string]string

func (m mediaTypes) of(rec *crawl.Record) string {
	name, ok := m[rec.ContentType]
	if !ok {
		name = MediaType(rec)
		m[rec.ContentType] = name
	}
	return name
}

func isType(mediaType, wanted string) bool {
	rest, ok := strings.CutPrefix(mediaType, wanted)
	return ok && (rest == "" || rest[0] == '/')
}
