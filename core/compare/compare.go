package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"spinneret/core/crawl"
	"spinneret/core/report"
	"spinneret/core/weburl"
)

// A pair is one URL in both crawls. Either node is nil if that crawl has no result for it.
type pair struct{ before, after *crawl.Node }

// Compare lists the changes from one crawl to another, the worst kind first. If
// they start on different origins, as staging and production do, URLs on those
// two are matched by path.
func Compare(ctx context.Context, before, after *report.Report, q Query) (Comparison, error) {
	kinds := []Kind{NewlyBroken, Fixed, Added, Removed, Changed}
	if q.Kind != "" && !slices.Contains(kinds, q.Kind) {
		return Comparison{}, fmt.Errorf("query kind: expected one of %q, got %q", kinds, q.Kind)
	}
	j := judge{before, after, weburl.Origin(before.Home()) + "/", weburl.Origin(after.Home()) + "/"}
	byKind, err := j.sort(ctx)
	if err != nil {
		return Comparison{}, err
	}
	c := Comparison{Counts: map[Kind]int{}, Same: len(byKind[same])}
	var chosen []pair
	for _, kind := range kinds {
		if c.Counts[kind] = len(byKind[kind]); q.Kind == "" || q.Kind == kind {
			chosen = append(chosen, byKind[kind]...)
		}
	}
	shown, err := report.Cut(chosen, q.Window)
	c.Total, c.Rows = len(chosen), make([]Change, len(shown))
	for i, p := range shown {
		row := &c.Rows[i]
		if row.Kind = j.kind(p); p.before != nil {
			row.URL, row.Before = p.before.URL, new(p.before.Page())
		}
		if p.after != nil {
			row.URL, row.After = p.after.URL, new(p.after.Page())
		}
	}
	return c, err
}

// The outcomes that are no change.
const (
	same      Kind = "same"
	unrelated Kind = "unrelated" // An external link, where only one crawl checked those.
)

type judge struct {
	before, after *report.Report
	from, to      string // Their origins.
}

// moved returns what a URL of the first crawl is in the second.
func (j *judge) moved(url string) string {
	if rest, ok := strings.CutPrefix(url, j.from); ok && j.from != j.to {
		return j.to + rest
	}
	return url
}

func (j *judge) sort(ctx context.Context) (map[Kind][]pair, error) {
	byKind, paired := map[Kind][]pair{}, make([]bool, len(j.after.Nodes))
	add := func(p pair) {
		kind := j.kind(p)
		byKind[kind] = append(byKind[kind], p)
	}
	if err := j.before.Each(ctx, func(_ crawl.ID, n *crawl.Node) error {
		p := pair{before: n}
		if id, ok := j.after.Lookup(j.moved(n.URL)); ok && j.after.Nodes[id].Record != nil {
			p.after, paired[id] = j.after.Nodes[id], true
		}
		add(p)
		return nil
	}); err != nil {
		return nil, err
	}
	return byKind, j.after.Each(ctx, func(id crawl.ID, n *crawl.Node) error {
		if !paired[id] {
			add(pair{after: n})
		}
		return nil
	})
}

func (j *judge) kind(p pair) Kind {
	switch {
	case p.before == nil:
		return alone(p.after.Record, j.before, Added, NewlyBroken)
	case p.after == nil && j.after.Summary.State == crawl.Done:
		return alone(p.before.Record, j.after, Removed, Fixed) // Nothing links to it any more.
	case p.after == nil:
		return alone(p.before.Record, j.after, Removed, Removed)
	}
	was, is := p.before.Record, p.after.Record
	switch {
	case was.Verdict != crawl.Broken && is.Verdict == crawl.Broken:
		return NewlyBroken
	case was.Verdict == crawl.Broken && (is.Verdict == crawl.OK || is.Verdict == crawl.Redirect):
		return Fixed
	case was.Verdict != is.Verdict || was.Status != is.Status || j.moved(was.Location) != is.Location,
		was.Flags&is.Flags&crawl.HasBody != 0 && was.Hash != is.Hash:
		return Changed
	}
	return same
}

// alone judges a URL that the other crawl lacks.
func alone(rec *crawl.Record, other *report.Report, usually, ifBroken Kind) Kind {
	switch {
	case rec.Flags&crawl.External != 0 && !other.Summary.Options.External:
		return unrelated
	case rec.Verdict == crawl.Broken:
		return ifBroken
	}
	return usually
}
