package export

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"

	"spinneret/core/crawl"
	"spinneret/core/export/manifest"
	"spinneret/core/export/warc"
)

// writeWARC writes the manifest, and then a record for each response that was seen.
func (e *Export) writeWARC(ctx context.Context, out io.Writer) error {
	w := warc.NewWriter(out, deflateLevel)
	if err := e.writeManifest(w); err != nil {
		return err
	}
	respond := func(id crawl.ID, payload warc.Payload) error {
		n := e.Nodes[id]
		note, err := e.note(ctx, n.Record)
		if err != nil {
			return err
		}
		return w.Response(warc.Capture{
			URL: n.URL, Date: e.fetched(n.Record), Status: n.Record.Status, Header: note.Header,
			Payload: payload, Packed: isPacked(n.Record.ContentType),
		})
	}
	bodiless := e.where(e.pages, func(n *crawl.Node) bool { return n.Record.Status != 0 && !hasBody(n) })
	e.expect(len(bodiless))
	err := e.eachBody(ctx, e.where(e.pages, hasBody), func(id crawl.ID, b body) error { return respond(id, b) })
	for i := 0; i < len(bodiless) && err == nil; i++ {
		if err = respond(bodiless[i], nil); err == nil {
			err = e.advance(ctx, 1)
		}
	}
	return err
}

func (e *Export) writeManifest(w *warc.Writer) error {
	const perRecord = 1000
	date := e.created()
	err := w.Info(date, "software", "Spinneret", "format", "WARC File Format 1.1", "isPartOf", e.Summary.URL,
		"conformsTo", "https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/")
	if err != nil {
		return err
	}
	head, _ := json.Marshal(manifest.Crawl{Summary: e.Summary.Public(), Nodes: len(e.Nodes)}) // Nothing in a manifest can fail to marshal.
	if err := w.Metadata(date, manifest.CrawlURI, "application/json", head); err != nil {
		return err
	}
	var block bytes.Buffer
	lines := json.NewEncoder(&block)
	for nodes := range slices.Chunk(e.Nodes, perRecord) {
		block.Reset()
		for _, n := range nodes {
			_ = lines.Encode(manifest.Describe(n))
		}
		if err := w.Metadata(date, manifest.NodesURI, jsonlType, block.Bytes()); err != nil {
			return err
		}
	}
	return nil
}
