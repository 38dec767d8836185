package report

import (
	"context"
	"slices"

	"spinneret/core/crawl"
	"spinneret/core/scope"
	"spinneret/core/weburl"
)

// maxPath bounds a click path. One through "next" links can be as long as the crawl.
const maxPath = 50

// Detail describes one URL, whether or not it has been requested.
func (r *Report) Detail(ctx context.Context, url string) (Detail, error) {
	id, err := r.Locate(url)
	if err != nil {
		return Detail{}, err
	}
	n := r.Nodes[id]
	d := Detail{URL: n.URL, Headers: []Header{}, Chain: r.stops(r.hops(id))}
	path := r.clickPath(id)
	if d.Skipped = max(len(path)-maxPath, 0); d.Skipped > 0 {
		path = slices.Delete(path, 1, 1+d.Skipped)
	}
	d.Path = r.stops(path)
	if n.Record == nil {
		return d, nil
	}
	d.Page, d.Stored = new(n.Page()), n.Record.Flags&crawl.HasBody != 0
	if t := n.Record.Timing; timed(n.Record) {
		d.Timing = &Timing{t.Start.UnixMilli(), inMs(t.Wait), inMs(t.Fetch), inMs(t.Parse)}
	}
	note, err := r.Note(ctx, n.Record)
	for i := 0; i+1 < len(note.Header); i += 2 {
		d.Headers = append(d.Headers, Header{note.Header[i], note.Header[i+1]})
	}
	return d, err
}

// hops is like Chain, but goes round a loop once, so that it can be seen.
func (r *Report) hops(id crawl.ID) []crawl.ID {
	if r.Nodes[id].RedirectsTo() == crawl.None {
		return nil
	}
	var hops []crawl.ID
	for ; id != crawl.None; id = r.Nodes[id].RedirectsTo() {
		if hops = append(hops, id); slices.Index(hops, id) < len(hops)-1 {
			break
		}
	}
	return hops
}

func (r *Report) stops(ids []crawl.ID) []Stop {
	stops := make([]Stop, len(ids))
	for i, id := range ids {
		n := r.Nodes[id]
		if stops[i].URL = n.URL; n.Record != nil {
			stops[i] = Stop{n.URL, n.Record.Verdict, n.Record.Status, n.Record.Title}
		}
	}
	return stops
}

// LinksIn lists the pages that refer to a URL, and the URLs that redirect to it.
func (r *Report) LinksIn(ctx context.Context, q LinkQuery) (Links, error) {
	target, err := r.Locate(q.URL)
	if err != nil {
		return Links{}, err
	}
	var sources []crawl.ID
	if err := r.Each(ctx, func(id crawl.ID, n *crawl.Node) error {
		for _, edge := range n.Record.Edges {
			if edge.To() == target && id != target {
				sources = append(sources, id)
				break
			}
		}
		return nil
	}); err != nil {
		return Links{}, err
	}
	return r.links(ctx, sources, q.Window, func(other crawl.ID) (from, to crawl.ID) { return other, target })
}

// LinksOut lists the URLs that a page refers to, in the order of its source.
func (r *Report) LinksOut(ctx context.Context, q LinkQuery) (Links, error) {
	source, err := r.Locate(q.URL)
	if err != nil {
		return Links{}, err
	}
	var targets []crawl.ID
	if rec := r.Nodes[source].Record; rec != nil {
		seen := map[crawl.ID]bool{source: true}
		for _, edge := range rec.Edges {
			if !seen[edge.To()] {
				targets, seen[edge.To()] = append(targets, edge.To()), true
			}
		}
	}
	return r.links(ctx, targets, q.Window, func(other crawl.ID) (from, to crawl.ID) { return source, other })
}

func (r *Report) links(ctx context.Context, others []crawl.ID, w Window, ends func(other crawl.ID) (from, to crawl.ID)) (Links, error) {
	shown, err := Cut(others, w)
	if err != nil {
		return Links{}, err
	}
	rows, wanted := make([]Link, len(shown)), citations{}
	for i, other := range shown {
		from, to := ends(other)
		wanted[from] = append(wanted[from], citation{&finding{target: to}, &rows[i].Source})
	}
	err = r.cite(ctx, wanted)
	for i, stop := range r.stops(shown) {
		rows[i].URL, rows[i].Verdict, rows[i].Status = stop.URL, stop.Verdict, stop.Status
	}
	return Links{len(others), rows}, err
}

// Unchecked lists the URLs beyond the scope that the crawl has reached and not requested.
func (r *Report) Unchecked(_ context.Context, w Window) (Unchecked, error) {
	options := &r.Summary.Options
	inside := scope.New(options.Scope)
	for _, n := range r.Nodes {
		if n.Marks&crawl.Root != 0 {
			inside.Add(n.URL)
		}
	}
	all := []Outside{}
	for _, n := range r.Nodes {
		if n.Record != nil || n.Parent == crawl.None || options.External || inside.Contains(n.URL) {
			continue
		}
		parent := r.Nodes[n.Parent]
		isAsset := n.Depth == parent.Depth && parent.RedirectsTo() == crawl.None
		if queued := isAsset && (options.ExternalAssets || inside.HasHost(weburl.Host(n.URL))); !queued {
			all = append(all, Outside{n.URL, parent.URL})
		}
	}
	rows, err := Cut(all, w)
	return Unchecked{len(all), rows}, err
}
