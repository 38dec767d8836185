package sitegraph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"spinneret/core/crawl"
	"spinneret/core/report"
	"spinneret/core/weburl"
)

const defaultLimit = 250

// A group is the pages whose URLs start with a prefix, or one page.
type group struct {
	prefix string
	ids    []crawl.ID
	rest   bool
}

// Build maps the pages in a folder, in groups if they are too many.
func Build(ctx context.Context, r *report.Report, q Query) (Graph, error) {
	limit := cmp.Or(q.Limit, defaultLimit)
	if limit < 2 {
		return Graph{}, fmt.Errorf("limit: expected at least 2, got %d", limit)
	}
	all := group{prefix: q.Folder}
	if err := r.Each(ctx, func(id crawl.ID, n *crawl.Node) error {
		if strings.HasPrefix(n.URL, q.Folder) {
			all.ids = append(all.ids, id)
		}
		return nil
	}); err != nil {
		return Graph{}, err
	}
	var groups []group
	if len(all.ids) > limit {
		groups = divide(&r.Graph, all, limit)
	} else {
		for _, id := range all.ids {
			groups = append(groups, group{ids: []crawl.ID{id}})
		}
	}
	return Graph{len(all.ids), join(&r.Graph, r.Parents(q.Folder), groups)}, nil
}

// divide opens folders for as long as one of them holds most of the pages, and
// so would hide most of the site.
func divide(graph *crawl.Graph, all group, limit int) []group {
	const deepest = 32 // Each level costs a pass over its pages.
	groups := []group{all}
	for range deepest {
		i := slices.IndexFunc(groups, func(g group) bool { return !g.rest && 2*len(g.ids) > len(all.ids) })
		room := limit - len(groups) + 1
		if i < 0 || room < 2 {
			break
		}
		parts := split(graph, groups[i])
		if len(parts) > room {
			parts = trim(graph, groups[i].prefix, parts, room)
		}
		groups = slices.Replace(groups, i, i+1, parts...)
	}
	return groups
}

// split divides a group into its own pages and its subfolders. A host is a folder too.
func split(graph *crawl.Graph, g group) []group {
	var parts []group
	index := map[string]int{}
	for i, id := range g.ids {
		url := graph.Nodes[id].URL
		path, _, _ := strings.Cut(url, "?")
		from := min(max(len(g.prefix), len(weburl.Origin(url))), len(path))
		slash := strings.IndexByte(path[from:], '/')
		if slash < 0 {
			parts = append(parts, group{prefix: url, ids: g.ids[i : i+1 : i+1]})
			continue
		}
		prefix := url[:from+slash+1]
		at, ok := index[prefix]
		if !ok {
			at, index[prefix] = len(parts), len(parts)
			parts = append(parts, group{prefix: prefix})
		}
		parts[at].ids = append(parts[at].ids, id)
	}
	return parts
}

// trim keeps the parts that say most: folders by size, then broken pages, then
// those found first. The others become one group.
func trim(graph *crawl.Graph, prefix string, parts []group, limit int) []group {
	var folders, broken, others []group
	for _, g := range parts[1:] {
		switch {
		case len(g.ids) > 1:
			folders = append(folders, g)
		case graph.Nodes[g.ids[0]].Record.Verdict == crawl.Broken:
			broken = append(broken, g)
		default:
			others = append(others, g)
		}
	}
	slices.SortStableFunc(folders, func(a, b group) int { return len(b.ids) - len(a.ids) })
	parts = slices.Concat(parts[:1], folders, broken, others) // The first is the way in.
	rest := group{prefix: prefix, rest: true}
	for _, g := range parts[limit-1:] {
		rest.ids = append(rest.ids, g.ids...)
	}
	return append(parts[:limit-1], rest)
}

// join describes each group, and links it to the one that leads to its shallowest page.
func join(graph *crawl.Graph, parents []crawl.ID, groups []group) []Node {
	owner := make([]int32, len(graph.Nodes)) // From 1.
	for i, g := range groups {
		for _, id := range g.ids {
			owner[id] = int32(i + 1)
		}
	}
	nodes := make([]Node, len(groups))
	for i, g := range groups {
		node := Node{Kind: Folder, URL: g.prefix, Pages: len(g.ids), Verdicts: map[crawl.Verdict]int{}, Parent: -1}
		var entry *crawl.Node
		for _, id := range g.ids {
			n := graph.Nodes[id]
			node.Verdicts[n.Record.Verdict]++
			from := -1
			if parents[id] != crawl.None {
				from = int(owner[parents[id]]) - 1
			}
			if from != i && (entry == nil || n.Depth < entry.Depth) {
				entry, node.Parent = n, from
			}
		}
		if len(g.ids) == 1 {
			node.Kind, node.URL = Page, graph.Nodes[g.ids[0]].URL
		}
		if node.Label = lastPart(node.URL); g.rest {
			node.Kind, node.Label = Rest, "more"
		}
		nodes[i] = node
	}
	return nodes
}

// lastPart returns a URL's last path segment with any query, or else its host.
func lastPart(url string) string {
	path := weburl.Path(url)
	if len(path) <= 1 {
		return weburl.Readable(weburl.Host(url) + weburl.Target(url))
	}
	return weburl.Readable(weburl.Target(url)[strings.LastIndexByte(path[:len(path)-1], '/')+1:])
}
