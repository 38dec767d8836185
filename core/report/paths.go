package report

import (
	"slices"
	"strings"

	"spinneret/core/crawl"
)

// clickPath is empty for a URL that no links lead to from a start.
func (r *Report) clickPath(id crawl.ID) []crawl.ID {
	var path []crawl.ID
	// Pages that were fetched again can leave stale parents, even a circle of them.
	for parents, seen := r.Parents(""), map[crawl.ID]bool{}; id != crawl.None && !seen[id]; id = parents[id] {
		path, seen[id] = append(path, id), true
	}
	if slices.Reverse(path); r.Nodes[path[0]].Marks&crawl.Start == 0 {
		return nil
	}
	return path
}

// Parents returns, for each node, the one before it on a shortest path of links
// from a start. Given a folder, paths begin at its shallowest page and stay
// inside it where they can. The caller must not change the list.
func (r *Report) Parents(folder string) []crawl.ID {
	parents, _ := r.parents.get(r.Reader, folder, func() ([]crawl.ID, error) {
		parents, fromSitemap := make([]crawl.ID, len(r.Nodes)), false
		var starts, entry []crawl.ID
		for id, n := range r.Nodes {
			parents[id], fromSitemap = n.Parent, fromSitemap || n.Marks&crawl.InSitemap != 0
			if n.Marks&crawl.Start != 0 {
				starts = append(starts, crawl.ID(id))
			}
			if folder != "" && IsPage(n.Record) && strings.HasPrefix(n.URL, folder) && (entry == nil || n.Depth < r.Nodes[entry[0]].Depth) {
				entry = []crawl.ID{crawl.ID(id)}
			}
		}
		if folder != "" {
			r.walk(parents, entry, folder)
		} else if fromSitemap { // The spider takes a sitemap's pages for starts, but a visitor has to click.
			r.walk(parents, starts, "")
		}
		return parents, nil
	})
	return parents
}

// walk is a breadth-first search in which a redirect costs no click.
func (r *Report) walk(parents, roots []crawl.ID, folder string) {
	var queue []crawl.ID
	closed := make([]bool, len(r.Nodes))
	for id, n := range r.Nodes {
		closed[id] = !strings.HasPrefix(n.URL, folder)
	}
	reach := func(id, from crawl.ID) {
		for ; id != crawl.None && !closed[id]; id, from = r.Nodes[id].RedirectsTo(), id {
			closed[id], parents[id], queue = true, from, append(queue, id)
		}
	}
	for _, id := range roots {
		reach(id, crawl.None)
	}
	for i := 0; i < len(queue); i++ {
		if rec := r.Nodes[queue[i]].Record; rec != nil {
			for _, edge := range rec.Edges {
				reach(edge.To(), queue[i])
			}
		}
	}
}
