package report

import (
	"context"
	"fmt"

	"spinneret/core/crawl"
)

// badPages finds the pages with no title, and those that share a title or all their bytes.
func (r *Report) badPages(ctx context.Context) ([]*finding, error) {
	var found []*finding
	byTitle, byHash := make(map[string]crawl.ID, r.Summary.Pages), make(map[uint64]crawl.ID, r.Summary.Pages)
	type original struct {
		kind Kind
		id   crawl.ID
	}
	copies := map[original][]crawl.ID{}
	err := r.Each(ctx, func(id crawl.ID, n *crawl.Node) error {
		rec := n.Record
		if !IsPage(rec) {
			return nil
		}
		if first, ok := byHash[rec.Hash]; ok {
			copies[original{DuplicateContent, first}] = append(copies[original{DuplicateContent, first}], id)
		} else {
			byHash[rec.Hash] = id
		}
		if rec.Title == "" {
			found = append(found, &finding{kind: MissingTitle, target: id, reason: "The page has no title."})
		} else if first, ok := byTitle[rec.Title]; ok {
			copies[original{DuplicateTitle, first}] = append(copies[original{DuplicateTitle, first}], id)
		} else {
			byTitle[rec.Title] = id
		}
		return nil
	})
	for of, ids := range copies {
		f := &finding{kind: of.kind, target: of.id, sources: ids, reason: fmt.Sprintf("%d pages are the same, byte for byte.", len(ids)+1)}
		if of.kind == DuplicateTitle {
			f.reason = fmt.Sprintf("%d pages have the title “%s”.", len(ids)+1, r.Nodes[of.id].Record.Title)
		}
		found = append(found, f)
	}
	return found, err
}

// orphans finds the pages that only a sitemap knows. While any URL is still to
// be requested there are none, for that one may have the link.
func (r *Report) orphans(ctx context.Context) ([]*finding, error) {
	if r.Summary.Queued+r.Summary.InFlight > 0 {
		return nil, nil
	}
	ends, linked := make([]crawl.ID, len(r.Nodes)), make([]bool, len(r.Nodes))
	for id := range ends {
		ends[id] = r.End(crawl.ID(id))
	}
	err := r.Each(ctx, func(id crawl.ID, n *crawl.Node) error {
		for _, edge := range n.Record.Edges {
			if to := ends[edge.To()]; to != id && edge.Roles() != 0 {
				linked[to] = true
			}
		}
		return nil
	})
	var found []*finding
	for id, n := range r.Nodes {
		if n.Marks == crawl.InSitemap && !linked[id] && n.Record != nil && n.Record.Verdict == crawl.OK {
			found = append(found, &finding{kind: Orphan, target: crawl.ID(id), reason: "A sitemap lists it, but no page that was crawled links to it."})
		}
	}
	return found, err
}
