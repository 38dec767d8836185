package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/report"
)

// A table is a list of items. In JSON Lines each is a line, and in CSV some rows.
type table[T any] struct {
	each    func(ctx context.Context, yield func(T) error) error
	columns []string
	rows    func(item T, row func(...string) error) error
}

func (t table[T]) write(ctx context.Context, format Format, out io.Writer) error {
	if format == JSONL {
		lines := newLines(out)
		return t.each(ctx, func(item T) error { return lines.Encode(item) })
	}
	csv := newSheet(out)
	row := csv.row
	if err := row(t.columns...); err != nil {
		return err
	}
	if err := t.each(ctx, func(item T) error { return t.rows(item, row) }); err != nil {
		return err
	}
	return csv.out.Flush()
}

func (e *Export) planTable(ctx context.Context) error {
	var write func(context.Context, Format, io.Writer) error
	name, format := cmp.Or(e.request.Table, Pages), e.request.Format
	switch name {
	case Pages:
		write = e.pageTable().write
	case Links:
		write = e.linkTable().write
	case Fields:
		if len(e.Summary.Options.Extract) == 0 {
			return errors.New(`table "fields": this crawl has no fields; give it some with the option extract, or apply them to it first`)
		}
		write = e.fieldTable().write
	case Problems:
		problems, err := e.problemTable(ctx)
		if err != nil {
			return err
		}
		write = problems.write
	default:
		return fmt.Errorf("option table: expected one of %q, got %q", []Table{Pages, Problems, Links, Fields}, name)
	}
	mediaType := map[Format]string{CSV: "text/csv", JSONL: jsonlType}[format]
	e.plan(fmt.Sprintf("-%s.%s", name, format), mediaType, func(ctx context.Context, out io.Writer) error { return write(ctx, format, out) })
	return nil
}

func (e *Export) eachNode(ctx context.Context, ids []crawl.ID, f func(*crawl.Node) error) error {
	e.expect(len(ids))
	for _, id := range ids {
		if err := cmp.Or(f(e.Nodes[id]), e.advance(ctx, 1)); err != nil {
			return err
		}
	}
	return nil
}

func (e *Export) pageTable() table[crawl.Page] {
	columns, fieldCells := e.withFields("url", "depth", "status", "verdict", "reason", "location", "contentType", "bytes", "title", "ms", "external")
	return table[crawl.Page]{
		columns: columns,
		each: func(ctx context.Context, yield func(crawl.Page) error) error {
			return e.eachNode(ctx, e.pages, func(n *crawl.Node) error { return yield(n.Page()) })
		},
		rows: func(p crawl.Page, row func(...string) error) error {
			return row(fieldCells(p.Data,
				p.URL, strconv.Itoa(p.Depth), strconv.Itoa(p.Status), string(p.Verdict), p.Reason, p.Location, p.ContentType,
				strconv.Itoa(p.Bytes), p.Title, strconv.FormatFloat(p.Ms, 'f', -1, 64), strconv.FormatBool(p.External))...)
		},
	}
}

type fieldRow struct {
	URL  string              `json:"url"`
	Data map[string][]string `json:"data"`
}

func (e *Export) fieldTable() table[fieldRow] {
	columns, fieldCells := e.withFields("url")
	return table[fieldRow]{
		columns: columns,
		each: func(ctx context.Context, yield func(fieldRow) error) error {
			extracted := e.where(e.pages, func(n *crawl.Node) bool { return n.Record.Data != nil })
			return e.eachNode(ctx, extracted, func(n *crawl.Node) error { return yield(fieldRow{n.URL, n.Record.Data}) })
		},
		rows: func(f fieldRow, row func(...string) error) error { return row(fieldCells(f.Data, f.URL)...) },
	}
}

// withFields adds a column for each field, and returns the function that adds a
// row's cells. A field's values share a cell, a line each. What one cell cannot
// hold goes on in further columns.
func (e *Export) withFields(columns ...string) ([]string, func(data map[string][]string, cells ...string) []string) {
	names := slices.Sorted(maps.Keys(e.Summary.Options.Extract))
	pieces := func(values []string) []string { return splitCell(strings.Join(values, "\n")) }
	widths := make([]int, len(names))
	for i, name := range names {
		for _, id := range e.pages {
			widths[i] = max(widths[i], len(pieces(e.Nodes[id].Record.Data[name])))
		}
		for slices.Contains(columns, name) {
			name = "data." + name
		}
		columns, widths[i] = append(columns, name), max(widths[i], 1)
		for part := 2; part <= widths[i]; part++ {
			columns = append(columns, fmt.Sprintf("%s (%d)", name, part))
		}
	}
	return columns, func(data map[string][]string, cells ...string) []string {
		for i, name := range names {
			filled := pieces(data[name])
			cells = append(append(cells, filled...), make([]string, widths[i]-len(filled))...)
		}
		return cells
	}
}

// A linkRow is one use of a URL by a page or a stylesheet.
type linkRow struct {
	Source  string        `json:"source"`
	URL     string        `json:"url"`
	Text    string        `json:"text"`
	Element string        `json:"element"`
	Line    int           `json:"line"`
	Status  int           `json:"status"`            // Of the target.
	Verdict crawl.Verdict `json:"verdict,omitempty"` // Absent if the crawl has no result for the target.
}

func (e *Export) linkTable() table[linkRow] {
	return table[linkRow]{
		columns: []string{"source", "url", "text", "element", "line", "status", "verdict"},
		each: func(ctx context.Context, yield func(linkRow) error) error {
			// In any order but that of storage, a batch's notes would be read again for each of its pages.
			sources := e.where(e.pages, hasBody)
			slices.SortStableFunc(sources, func(a, b crawl.ID) int { return e.Nodes[a].Record.Note.Seq - e.Nodes[b].Record.Note.Seq })
			return e.eachNode(ctx, sources, func(n *crawl.Node) error { return e.eachLink(ctx, n, yield) })
		},
		rows: func(l linkRow, row func(...string) error) error {
			return row(l.Source, l.URL, l.Text, l.Element, strconv.Itoa(l.Line), strconv.Itoa(l.Status), string(l.Verdict))
		},
	}
}

func (e *Export) eachLink(ctx context.Context, n *crawl.Node, yield func(linkRow) error) error {
	note, err := e.note(ctx, n.Record)
	if err != nil {
		return err
	}
	outline, err := document.DecodeOutline(note.Outline)
	for i := 0; i < len(outline.Links) && err == nil; i++ {
		link := &outline.Links[i]
		target := e.Nodes[n.Record.Edges[link.Target].To()]
		row := linkRow{Source: n.URL, URL: withFragment(target.URL, link.Fragment), Text: link.Text, Element: link.Element, Line: link.Line}
		if target.Record != nil {
			row.Status, row.Verdict = target.Record.Status, target.Record.Verdict
		}
		err = yield(row)
	}
	return err
}

func (e *Export) problemTable(ctx context.Context) (table[report.Problem], error) {
	heads, err := e.Problems(ctx, report.ProblemQuery{Kind: e.request.Kind, Sources: report.Window{Limit: new(0)}})
	return table[report.Problem]{
		columns: []string{"kind", "severity", "url", "status", "reason", "source", "text", "element", "line"},
		each: func(ctx context.Context, yield func(report.Problem) error) error {
			return e.eachProblem(ctx, heads, yield)
		},
		rows: func(p report.Problem, row func(...string) error) (err error) {
			if len(p.Sources) == 0 {
				p.Sources = []report.Source{{}}
			}
			for _, s := range p.Sources {
				line := ""
				if s.Line > 0 {
					line = strconv.Itoa(s.Line)
				}
				err = row(string(p.Kind), string(p.Severity), p.URL, strconv.Itoa(p.Status), p.Reason, s.URL, s.Text, s.Element, line)
			}
			return err
		},
	}, err
}

// eachProblem fills in the sources of a few problems at a time: a broken link in
// a footer has one on every page.
func (e *Export) eachProblem(ctx context.Context, heads []report.Problem, yield func(report.Problem) error) error {
	const maxSources = 200_000
	concerns := e.concernsPages()
	e.expect(len(heads))
	for at := 0; at < len(heads); {
		n := 0
		for sources := 0; at+n < len(heads) && sources < maxSources; n++ {
			sources += heads[at+n].SourceCount
		}
		problems, err := e.Problems(ctx, report.ProblemQuery{Kind: e.request.Kind, Window: report.Window{Offset: at, Limit: &n}})
		for i := 0; i < len(problems) && err == nil; i++ {
			if concerns(problems[i]) {
				err = yield(problems[i])
			}
		}
		if err = cmp.Or(err, e.advance(ctx, n)); err != nil {
			return err
		}
		at += n
	}
	return nil
}

// concernsPages returns a test of whether a problem's target or any of its sources is among the chosen pages.
func (e *Export) concernsPages() func(report.Problem) bool {
	if e.request.Query == nil {
		return func(report.Problem) bool { return true }
	}
	chosen := make(map[string]bool, len(e.pages))
	for _, id := range e.pages {
		chosen[e.Nodes[id].URL] = true
	}
	return func(p report.Problem) bool {
		target, _, _ := strings.Cut(p.URL, "#")
		return chosen[target] || slices.ContainsFunc(p.Sources, func(s report.Source) bool { return chosen[s.URL] })
	}
}
