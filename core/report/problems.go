package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"spinneret/core/crawl"
	"spinneret/core/document"
)

// A finding is a problem without the text and line of its sources. Those cost an
// outline each, so they are read only for the sources that are asked for.
type finding struct {
	kind     Kind
	target   crawl.ID
	fragment string // As linked.
	reason   string
	sources  []crawl.ID
}

// addSource relies on one page's links being looked at together.
func (f *finding) addSource(id crawl.ID) {
	if n := len(f.sources); n == 0 || f.sources[n-1] != id {
		f.sources = append(f.sources, id)
	}
}

// concerns reports whether a link to the finding's target is one that has the problem.
func (f *finding) concerns(link *document.Link) bool {
	switch f.kind {
	case MissingAnchor:
		return link.Fragment == f.fragment && link.Role&document.Navigation != 0
	case MixedContent:
		return isLoaded(link)
	}
	return true
}

func kinds() []Kind {
	return []Kind{Broken, MissingAnchor, MixedContent, RedirectChain, MissingTitle, DuplicateTitle, DuplicateContent, Orphan}
}

func (k Kind) severity() Severity {
	if k == Broken || k == MissingAnchor || k == MixedContent {
		return Error
	}
	return Advice
}

// find returns every finding: by kind, and then in the order in which the targets were found.
func (r *Report) find(ctx context.Context) ([]*finding, error) {
	return r.findings.get(r.Reader, struct{}{}, func() ([]*finding, error) {
		var all []*finding
		for _, rule := range []func(context.Context) ([]*finding, error){r.badTargets, r.missingAnchors, r.mixedContent, r.badPages, r.orphans} {
			found, err := rule(ctx)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
		order := kinds()
		slices.SortFunc(all, func(a, b *finding) int {
			if a.kind != b.kind {
				return slices.Index(order, a.kind) - slices.Index(order, b.kind)
			}
			return cmp.Or(cmp.Compare(a.target, b.target), cmp.Compare(a.fragment, b.fragment))
		})
		return all, nil
	})
}

// Tallies counts the problems of every kind, errors first.
func (r *Report) Tallies(ctx context.Context) ([]Tally, error) {
	all, err := r.find(ctx)
	counts := map[Kind]int{}
	for _, f := range all {
		counts[f.kind]++
	}
	var tallies []Tally
	for _, kind := range kinds() {
		tallies = append(tallies, Tally{kind, kind.severity(), counts[kind]})
	}
	return tallies, err
}

// Problems returns the problems that q asks for. The zero query gives all of them, whole.
func (r *Report) Problems(ctx context.Context, q ProblemQuery) ([]Problem, error) {
	if q.Kind != "" && !slices.Contains(kinds(), q.Kind) {
		return nil, fmt.Errorf("query kind: expected one of %q, got %q", kinds(), q.Kind)
	}
	all, err := r.find(ctx)
	if err != nil {
		return nil, err
	}
	chosen, err := Cut(slices.DeleteFunc(slices.Clone(all), func(f *finding) bool {
		return q.Kind != "" && f.kind != q.Kind || q.URL != "" && r.urlOf(f) != q.URL
	}), q.Window)
	if err != nil {
		return nil, err
	}
	problems, wanted := make([]Problem, len(chosen)), citations{}
	for i, f := range chosen {
		ids, err := Cut(f.sources, q.Sources)
		if err != nil {
			return nil, err
		}
		problems[i] = Problem{
			Kind: f.kind, Severity: f.kind.severity(), URL: r.urlOf(f), Reason: f.reason,
			Sources: make([]Source, len(ids)), SourceCount: len(f.sources),
		}
		if rec := r.Nodes[r.End(f.target)].Record; rec != nil {
			problems[i].Status = rec.Status
		}
		for j, id := range ids {
			if n := r.Nodes[id]; f.kind == DuplicateTitle || f.kind == DuplicateContent {
				problems[i].Sources[j] = Source{URL: n.URL, Text: n.Record.Title}
			} else {
				wanted[id] = append(wanted[id], citation{f, &problems[i].Sources[j]})
			}
		}
	}
	return problems, r.cite(ctx, wanted)
}

func (r *Report) urlOf(f *finding) string {
	if f.fragment != "" {
		return r.Nodes[f.target].URL + "#" + f.fragment
	}
	return r.Nodes[f.target].URL
}

// Suspects returns the URLs to request again to see whether the problems are
// fixed: their targets, every hop of those, and their source pages.
func (r *Report) Suspects(ctx context.Context) ([]string, error) {
	all, err := r.find(ctx)
	suspect := make([]bool, len(r.Nodes))
	for _, f := range all {
		for _, id := range slices.Concat([]crawl.ID{f.target}, r.hops(f.target), f.sources) {
			suspect[id] = true
		}
	}
	urls := []string{}
	for id, n := range r.Nodes {
		if suspect[id] && n.Record != nil {
			urls = append(urls, n.URL)
		}
	}
	return urls, err
}

// citations holds, by page, the sources that are still to be filled in from its outline.
type citations map[crawl.ID][]citation

type citation struct {
	of   *finding
	into *Source
}

// cite reads each page's outline once, however many of its links are wanted.
func (r *Report) cite(ctx context.Context, wanted citations) error {
	byTarget := map[crawl.ID][]citation{}
	for _, id := range slices.Sorted(maps.Keys(wanted)) {
		n := r.Nodes[id]
		outline, err := r.outline(ctx, n.Record)
		if err = cmp.Or(err, r.Breathe(ctx)); err != nil {
			return err
		}
		clear(byTarget)
		for _, c := range wanted[id] {
			*c.into = Source{URL: n.URL, Element: "header"} // Unless the outline has the link.
			byTarget[c.of.target] = append(byTarget[c.of.target], c)
		}
		for i := range outline.Links {
			link := &outline.Links[i]
			for _, c := range byTarget[n.Record.Edges[link.Target].To()] {
				switch {
				case !c.of.concerns(link):
				case c.into.Line == 0:
					c.into.Text, c.into.Element, c.into.Line = link.Text, link.Element, link.Line
				default:
					c.into.More++
				}
			}
		}
	}
	return nil
}
