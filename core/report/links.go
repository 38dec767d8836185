package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/weburl"
)

// This file has the rules about links. pages.go has those about pages.

// End returns the node in which id's redirects end.
func (r *Report) End(id crawl.ID) crawl.ID {
	if r.Nodes[id].RedirectsTo() == crawl.None {
		return id
	}
	chain := r.Chain(id)
	return chain[len(chain)-1]
}

// badTargets finds the URLs that end broken or take several redirects. A hop
// that only a redirect leads to is not a target: nobody can edit a link to it.
func (r *Report) badTargets(ctx context.Context) ([]*finding, error) {
	bad := make([]*finding, len(r.Nodes))
	for id, n := range r.Nodes {
		if rec := n.Record; rec != nil && (rec.Verdict == crawl.Broken || rec.Verdict == crawl.Redirect) {
			bad[id] = r.judgeChain(r.Chain(crawl.ID(id)))
		}
	}
	err := r.Each(ctx, func(id crawl.ID, n *crawl.Node) error {
		for _, edge := range n.Record.Edges {
			if f := bad[edge.To()]; f != nil && edge.Roles() != 0 {
				f.addSource(id)
			}
		}
		return nil
	})
	return slices.DeleteFunc(bad, func(f *finding) bool {
		return f == nil || f.sources == nil && r.Nodes[f.target].Marks&(crawl.Start|crawl.InSitemap) == 0
	}), err
}

func (r *Report) judgeChain(chain []crawl.ID) *finding {
	end := r.Nodes[chain[len(chain)-1]]
	switch rec := end.Record; {
	case rec != nil && rec.Verdict == crawl.Broken:
		f := &finding{kind: Broken, target: chain[0], reason: rec.Cause.Words(rec.Detail)}
		if len(chain) > 1 {
			f.reason = fmt.Sprintf("It redirects to %s. %s", end.URL, f.reason)
		}
		return f
	case len(chain) > 2:
		return &finding{kind: RedirectChain, target: chain[0], reason: fmt.Sprintf("It takes %d redirects to reach %s.", len(chain)-1, end.URL)}
	}
	return nil
}

// A digest is the little of an outline that the rules need. Keeping it spares a
// running crawl from reading every outline again each time it grows.
type digest struct {
	jumps   []jump // The links that have a fragment.
	uses    []use  // By target.
	anchors map[string]struct{}
}

type jump struct {
	target   int
	fragment string
}

// A use is how a page refers to a target, other than with a fragment.
type use struct{ linked, loaded bool }

func (r *Report) digest(ctx context.Context, id crawl.ID) (*digest, error) {
	entry, stale := r.digests.at(&r.Graph, id)
	if !stale {
		return &entry.value, nil
	}
	rec := r.Nodes[id].Record
	outline, err := r.outline(ctx, rec)
	if err != nil {
		return nil, err
	}
	// The strings are copied, or they would keep every link's text in memory.
	d := digest{uses: make([]use, len(rec.Edges))}
	for i := range outline.Links {
		link := &outline.Links[i]
		use := &d.uses[link.Target]
		use.loaded = use.loaded || isLoaded(link)
		switch {
		case link.Role&document.Navigation == 0:
		case link.Fragment == "":
			use.linked = true
		default:
			d.jumps = append(d.jumps, jump{link.Target, strings.Clone(link.Fragment)})
		}
	}
	if len(outline.Anchors) > 0 {
		d.anchors = make(map[string]struct{}, len(outline.Anchors))
		for _, name := range outline.Anchors {
			d.anchors[strings.Clone(name)] = struct{}{}
		}
	}
	entry.of, entry.value = rec, d
	return &entry.value, r.Breathe(ctx)
}

// A landing is where a link to some URL arrives.
type landing struct {
	page     crawl.ID // None unless it is HTML that we have read.
	fragment string   // From the last Location that has one. It overrides the link's.
}

func (r *Report) landings() []landing {
	all := make([]landing, len(r.Nodes))
	for id, n := range r.Nodes {
		l := landing{page: crawl.ID(id)}
		if n.RedirectsTo() != crawl.None {
			for _, l.page = range r.Chain(l.page) {
				if rec := r.Nodes[l.page].Record; rec != nil {
					if _, fragment, ok := strings.Cut(rec.Location, "#"); ok {
						l.fragment = fragment
					}
				}
			}
		}
		if !IsPage(r.Nodes[l.page].Record) {
			l.page = crawl.None
		}
		all[id] = l
	}
	return all
}

func (r *Report) missingAnchors(ctx context.Context) ([]*finding, error) {
	type key struct {
		target   crawl.ID
		fragment string
	}
	landings, found := r.landings(), map[key]*finding{}
	// On most sites none does, and then only the links with a fragment need a look.
	redirectsToFragments := slices.ContainsFunc(landings, func(l landing) bool { return l.fragment != "" })
	inDoubt := func(edge crawl.Edge) bool {
		l := &landings[edge.To()]
		return (edge.Roles()&document.Fragment != 0 || redirectsToFragments && l.fragment != "") && l.page != crawl.None
	}
	err := r.Each(ctx, func(id crawl.ID, n *crawl.Node) error {
		if !slices.ContainsFunc(n.Record.Edges, inDoubt) {
			return nil
		}
		source, err := r.digest(ctx, id)
		if err != nil {
			return err
		}
		jumps := slices.Clip(source.jumps)
		for i, use := range source.uses {
			if use.linked && redirectsToFragments && landings[n.Record.Edges[i].To()].fragment != "" {
				jumps = append(jumps, jump{target: i})
			}
		}
		for _, j := range jumps {
			edge := n.Record.Edges[j.target]
			if !inDoubt(edge) {
				continue
			}
			l, k := landings[edge.To()], key{edge.To(), j.fragment}
			l.fragment = cmp.Or(l.fragment, j.fragment)
			page, err := r.digest(ctx, l.page)
			if err != nil {
				return err
			}
			if document.HasAnchor(page.anchors, l.fragment) {
				continue
			}
			if found[k] == nil {
				found[k] = &finding{kind: MissingAnchor, target: k.target, fragment: k.fragment, reason: r.anchorReason(k.target, l)}
			}
			found[k].addSource(id)
		}
		return nil
	})
	return slices.Collect(maps.Values(found)), err
}

func (r *Report) anchorReason(target crawl.ID, l landing) string {
	reason := fmt.Sprintf("The page has no element with the id “%s”.", weburl.Unescape(l.fragment))
	if l.page != target {
		return fmt.Sprintf("It redirects to %s. %s", r.Nodes[l.page].URL, reason)
	}
	return reason
}

// isLoaded reports whether a browser requests a link's target with no click.
func isLoaded(link *document.Link) bool {
	return link.Role&document.Asset != 0 || link.Element == "iframe" || link.Element == "frame"
}

func (r *Report) mixedContent(ctx context.Context) ([]*finding, error) {
	insecure := make([]bool, len(r.Nodes))
	for id, n := range r.Nodes {
		insecure[id] = weburl.Scheme(n.URL) == "http"
	}
	found := map[crawl.ID]*finding{}
	err := r.Each(ctx, func(id crawl.ID, n *crawl.Node) error {
		if insecure[id] || !slices.ContainsFunc(n.Record.Edges, func(edge crawl.Edge) bool { return insecure[edge.To()] }) {
			return nil
		}
		source, err := r.digest(ctx, id)
		if err != nil {
			return err
		}
		for i, use := range source.uses {
			if target := n.Record.Edges[i].To(); use.loaded && insecure[target] {
				if found[target] == nil {
					found[target] = &finding{kind: MixedContent, target: target, reason: "An https page loads it by plain http, which browsers block or upgrade."}
				}
				found[target].addSource(id)
			}
		}
		return nil
	})
	return slices.Collect(maps.Values(found)), err
}
