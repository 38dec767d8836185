package workbench

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/fields"
	"spinneret/core/report"
)

// fullBatch is how many bytes of changed records go into one transaction.
const fullBatch = 8 << 20

// Try returns what some fields would pick out of one stored page.
func (d *Desk) Try(ctx context.Context, t Trial) (map[string][]string, error) {
	set, err := fields.Compile(t.Fields)
	if err != nil {
		return nil, err
	}
	n, body, err := d.Stored(ctx, t.URL)
	if err != nil {
		return nil, err
	}
	if n.Record.Kind != document.HTML {
		return nil, fmt.Errorf("%s is not HTML: its type is %s", n.URL, report.MediaType(n.Record))
	}
	text, _ := document.Decode(n.Record.ContentType, body)
	return set.Extract(text)
}

// Extract replaces a stopped crawl's fields, from its stored bodies. It stores
// nothing until it has read every page, so giving up leaves the old fields whole.
func (s *Shelf) Extract(ctx context.Context, id string, spec map[string]string, progress func(done, total int)) error {
	set, err := fields.Compile(spec)
	if err != nil {
		return err
	}
	unlock, err := s.store.Lock(ctx, id)
	if err != nil {
		return fmt.Errorf("crawl %s: %w", id, err)
	}
	defer unlock()
	w, err := crawl.Edit(ctx, s.store, id)
	if err != nil {
		return err
	}
	if w.Summary.State == crawl.Running { // It only seems to be, because the lock is ours.
		w.Summary.Stop(crawl.Paused, crawl.Interrupted.Notice(""))
	}
	var pages []crawl.ID
	for id, n := range w.Nodes {
		if report.IsPage(n.Record) {
			pages = append(pages, crawl.ID(id))
		}
	}
	data, done := make([]map[string][]string, len(w.Nodes)), 0
	if len(spec) > 0 {
		if err := w.EachBody(ctx, pages, func(id crawl.ID, rec *crawl.Record, body []byte) error {
			text, _ := document.Decode(rec.ContentType, body)
			data[id], _ = set.Extract(text) // As in a crawl, a page nested too deeply has empty fields.
			done++
			progress(done, len(pages))
			return s.breathe(ctx)
		}); err != nil {
			return err
		}
	}
	return storeFields(context.WithoutCancel(ctx), w, spec, data)
}

func storeFields(ctx context.Context, w *crawl.Writer, spec map[string]string, data []map[string][]string) error {
	for id, n := range w.Nodes {
		if n.Record == nil || maps.EqualFunc(n.Record.Data, data[id], slices.Equal) {
			continue
		}
		rec := *n.Record
		rec.Data = data[id]
		if w.SetRecord(crawl.ID(id), &rec); w.Unsealed() >= fullBatch {
			if _, err := w.Commit(ctx, time.Now()); err != nil {
				return err
			}
		}
	}
	w.Summary.Options.Extract = spec
	_, err := w.Commit(ctx, time.Now())
	return err
}
