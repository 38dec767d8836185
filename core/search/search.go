package search

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/report"
)

// maxKept bounds the text held in memory. Pages beyond it are read again by each search.
const maxKept = 384 << 20

// An Index keeps the text of one crawl's pages. The first search reads every
// body; later ones read only what is new. The zero Index is ready for use.
type Index struct {
	pages   []page // By ID.
	kept    int
	scratch []byte
}

type page struct {
	known bool
	body  crawl.Ref // Identifies the version that was read.
	text
}

type match struct {
	id      crawl.ID
	count   int
	inTitle bool
}

// Search answers q. It reports how many of the bodies that it has to read are done.
func (x *Index) Search(ctx context.Context, r *report.Report, q Query, progress func(done, total int)) (Hits, error) {
	terms := parse(q.Text)
	if len(terms) == 0 {
		return Hits{}, errors.New("search: expected some words to look for")
	}
	var matches []match
	var unread []crawl.ID
	hits := Hits{Rows: []Hit{}}
	judge := func(id crawl.ID, t text) {
		if n := occurrences(t.lower, terms); n > 0 {
			matches = append(matches, match{id, n, occurrences(report.Fold(r.Nodes[id].Record.Title), terms) > 0})
		}
	}
	x.pages = append(x.pages, make([]page, len(r.Nodes)-len(x.pages))...)
	if err := r.Each(ctx, func(id crawl.ID, n *crawl.Node) error {
		if !hasText(n.Record) {
			return nil
		}
		hits.Searched++
		if p := &x.pages[id]; p.known && p.body == n.Record.Body {
			judge(id, p.text)
		} else {
			unread = append(unread, id)
		}
		return nil
	}); err != nil {
		return hits, err
	}
	done := 0
	if err := r.EachBody(ctx, unread, func(id crawl.ID, rec *crawl.Record, body []byte) error {
		judge(id, x.read(id, rec, body))
		done++
		progress(done, len(unread))
		return r.Breathe(ctx)
	}); err != nil {
		return hits, err
	}

	slices.SortFunc(matches, byMerit)
	hits.Total = len(matches)
	shown, err := report.Cut(matches, q.Window)
	for _, m := range shown {
		n, t := r.Nodes[m.id], x.pages[m.id].text
		if !x.pages[m.id].known {
			body, err := r.Body(ctx, n.Record)
			if err != nil {
				return hits, err
			}
			t = x.read(m.id, n.Record, body)
		}
		hits.Rows = append(hits.Rows, Hit{n.URL, n.Record.Title, m.count, snippet(t, terms, len(n.Record.Title))})
		if err := r.Breathe(ctx); err != nil {
			return hits, err
		}
	}
	return hits, err
}

func byMerit(a, b match) int {
	switch {
	case a.inTitle == b.inTitle:
		return cmp.Or(b.count-a.count, int(a.id-b.id))
	case a.inTitle:
		return -1
	}
	return 1
}

func hasText(rec *crawl.Record) bool {
	if report.IsPage(rec) {
		return true
	}
	name := report.MediaType(rec)
	return rec.Flags&crawl.HasBody != 0 && (name == "text/plain" || name == "text/markdown")
}

func (x *Index) read(id crawl.ID, rec *crawl.Record, body []byte) text {
	words, _ := document.Decode(rec.ContentType, body)
	if rec.Kind == document.HTML {
		x.scratch = appendVisible(x.scratch[:0], words)
		words = x.scratch
	}
	t := fold(words)
	x.kept -= len(x.pages[id].lower)
	if x.pages[id] = (page{}); x.kept+len(t.lower) <= maxKept {
		x.pages[id] = page{true, rec.Body, t}
		x.kept += len(t.lower)
	}
	return t
}

// parse splits a query into words and quoted phrases. Phones type curly quotes.
func parse(query string) (terms []string) {
	query = strings.NewReplacer("“", `"`, "”", `"`).Replace(fold([]byte(query)).lower)
	for i, part := range strings.Split(query, `"`) {
		if part = strings.TrimSpace(part); i%2 == 1 && part != "" {
			terms = append(terms, part)
		} else {
			terms = append(terms, strings.Fields(part)...)
		}
	}
	return terms
}

// occurrences counts the terms in a text, or returns 0 if one is missing.
func occurrences(lower string, terms []string) (total int) {
	for _, term := range terms {
		n := strings.Count(lower, term)
		if n == 0 {
			return 0
		}
		total += n
	}
	return total
}

// snippet shows the first match with some context. It prefers one past the
// title, whose length is given, because the title is shown anyway.
func snippet(t text, terms []string, title int) []Part {
	const before, after = 80, 200
	if title < len(t.lower) && t.lower[title] == ' ' {
		title++
	}
	at, size := first(t.lower, terms, min(title, len(t.lower)))
	if size == 0 {
		at, size = first(t.lower, terms, 0)
	}
	from, to := max(at-before, 0), min(at+size+after, len(t.lower))
	if at >= title {
		from = max(from, title)
	}
	for !utf8.RuneStart(t.lower[from]) {
		from++
	}
	for to < len(t.lower) && !utf8.RuneStart(t.lower[to]) {
		to--
	}
	var parts []Part
	if from > title {
		from += strings.IndexByte(t.lower[from:at], ' ') + 1
		parts = append(parts, Part{Text: "…"})
	}
	if space := strings.LastIndexByte(t.lower[at+size:to], ' '); to < len(t.lower) && space > 0 {
		to = at + size + space
	}
	for from < to {
		if at, size = first(t.lower[:to], terms, from); at > from {
			parts = append(parts, Part{Text: t.written(from, at)})
		}
		if from = at + size; size > 0 {
			parts = append(parts, Part{t.written(at, from), true})
		}
	}
	if to < len(t.lower) {
		parts = append(parts, Part{Text: "…"})
	}
	return parts
}

// first finds the earliest term at or after from. If there is none it returns the end, and no size.
func first(lower string, terms []string, from int) (at, size int) {
	at = len(lower)
	for _, term := range terms {
		if i := strings.Index(lower[from:], term); i >= 0 && (from+i < at || from+i == at && len(term) > size) {
			at, size = from+i, len(term)
		}
	}
	return at, size
}
