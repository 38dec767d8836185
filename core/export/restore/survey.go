package restore

import (
	"context"
	"errors"
	"fmt"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/fetch"
	"spinneret/core/pattern"
	"spinneret/core/spider"
	"spinneret/core/store"
)

// This file works out, for another tool's WARC, what a manifest would have said.

// breakLoops condemns the redirects that lead back to themselves.
func (im *importer) breakLoops() {
	for _, id := range im.captured {
		circle := im.Chain(id)
		if im.Nodes[circle[len(circle)-1]].RedirectsTo() != id {
			continue
		}
		for _, hop := range circle {
			rec := *im.Nodes[hop].Record
			rec.Verdict, rec.Cause = crawl.Broken, crawl.RedirectLoop
			im.SetRecord(hop, &rec)
		}
	}
}

// chooseStarts makes a start of each page that no earlier start leads to: the
// tool's seeds. A file that nothing leads to was loaded by a script, unless the
// archive has no page at all.
func (im *importer) chooseStarts() {
	reached := make([]bool, len(im.Nodes))
	spread := func(start crawl.ID) {
		reached[start] = true
		for queue := []crawl.ID{start}; len(queue) > 0; queue = queue[1:] {
			if rec := im.Nodes[queue[0]].Record; rec != nil {
				for _, edge := range rec.Edges {
					if !reached[edge.To()] {
						reached[edge.To()], queue = true, append(queue, edge.To())
					}
				}
			}
		}
	}
	for id, n := range im.Nodes {
		if n.Marks&crawl.Start != 0 && !reached[id] {
			spread(crawl.ID(id))
		}
	}
	for _, id := range im.captured {
		if end := im.Chain(id); !reached[id] && isPage(im.Nodes[end[len(end)-1]]) {
			im.addStart(id)
			spread(id)
		}
	}
	if im.Summary.Starts == 0 {
		im.addStart(im.captured[0])
	}
}

func isPage(n *crawl.Node) bool {
	rec := n.Record
	return rec != nil && (rec.Kind == document.HTML || document.KindOf(rec.ContentType, nil) == document.HTML)
}

func (im *importer) addStart(id crawl.ID) {
	im.SetPlace(id, crawl.Place{Parent: crawl.None, Marks: crawl.Start})
	im.noteStart(id)
}

func (im *importer) noteStart(id crawl.ID) {
	if im.Summary.Starts++; im.Summary.Starts == 1 {
		im.Summary.URL = im.Nodes[id].URL
	}
}

// survey has the spider find the depths, the scope and what is still to fetch. It
// is a resume that is paused before its first request.
func survey(ctx context.Context, s store.Store, c clock.Clock, id string) (crawl.Summary, error) {
	paused, pause := context.WithCancel(ctx)
	pause()
	summary, err := spider.Run(paused, spider.Env{
		Store: s, Clock: c,
		Fetcher: func(context.Context, crawl.Transport) (fetch.Fetcher, error) { return nil, nil },
		Pattern: func(context.Context, []pattern.Job, int) error { return nil },
	}, spider.Task{ID: id, Options: []byte(`{"headers": {}}`)})
	for _, notice := range summary.Notices {
		if notice.Cause == crawl.StorageFull || notice.Cause == crawl.StorageFailed {
			err = errors.Join(err, fmt.Errorf("storing the crawl: %s", notice.Cause))
		}
	}
	return summary, err
}
