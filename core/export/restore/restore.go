// Package restore turns a WARC into a stored crawl, in one pass and in bounded
// memory. The spider judges and parses each response, as if it had fetched it.
// What responses cannot tell comes from the manifest if Spinneret wrote the file,
// and otherwise from the links between them.
package restore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/export/manifest"
	"spinneret/core/export/warc"
	"spinneret/core/store"
)

// batchSize is how many bytes are gathered for one commit.
const batchSize = 4 << 20

// An importer is the state of one import.
type importer struct {
	*crawl.Writer
	store  store.Store
	clock  clock.Clock
	parser parser
	buffer [32 << 10]byte

	original *manifest.Crawl               // Set if the file opens with a manifest.
	listed   int                           // Nodes of the manifest that have been read.
	awaited  map[crawl.ID]*manifest.Result // Those whose response is still to come.

	captured []crawl.ID          // The URLs of responses that no manifest lists, in the file's order.
	payloads map[string]crawl.ID // By digest, for revisit records.
}

type parser struct{ *document.Reader }

func (p parser) Parse(_ context.Context, in document.Input) (document.Result, error) {
	if p.Reader == nil {
		return document.Result{}, errors.New("it was not read when it was crawled")
	}
	return p.Read(in)
}

// Import stores a WARC as the crawl with a new id. If it fails, nothing is left stored.
func Import(ctx context.Context, s store.Store, c clock.Clock, id string, archive *warc.Reader) (crawl.Summary, error) {
	unlock, err := s.Lock(ctx, id)
	if err != nil {
		return crawl.Summary{}, err
	}
	im := &importer{
		Writer: crawl.Create(s, id, crawl.Defaults(), c.Now()), store: s, clock: c, parser: parser{document.NewReader()},
		awaited: map[crawl.ID]*manifest.Result{}, payloads: map[string]crawl.ID{},
	}
	im.Summary.Imported = true
	err = im.read(ctx, archive)
	unlock()
	summary := im.Summary
	if err == nil && len(im.captured) > 0 {
		summary, err = survey(ctx, s, c, id)
	}
	if err != nil {
		return crawl.Summary{}, errors.Join(err, s.Remove(context.WithoutCancel(ctx), id))
	}
	return summary, nil
}

func (im *importer) read(ctx context.Context, archive *warc.Reader) error {
	for {
		record, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		switch record.Type() {
		case "metadata":
			err = im.readManifest(record)
		case "response", "resource", "revisit":
			err = im.readCapture(ctx, record)
		}
		// A fault of the file explains any other.
		if err = cmp.Or(archive.Err(), err, context.Cause(ctx)); err == nil && im.Unsealed() >= batchSize {
			err = im.commit(ctx)
		}
		if err != nil {
			return err
		}
	}
	if im.original != nil {
		if err := im.finishManifest(); err != nil {
			return err
		}
	} else if len(im.captured) == 0 {
		return errors.New("the WARC holds no response for an http or https URL")
	}
	im.breakLoops()
	im.chooseStarts()
	return im.commit(ctx)
}

func (im *importer) commit(ctx context.Context) error {
	if _, err := im.Commit(ctx, im.clock.Now()); err != nil {
		return fmt.Errorf("storing the crawl: %w", err)
	}
	return nil
}
