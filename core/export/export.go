package export

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/report"
	"spinneret/core/store"
	"spinneret/core/weburl"
)

// UnmarshalJSON refuses a misspelt option, which would otherwise export something else.
func (r *Request) UnmarshalJSON(data []byte) error {
	type options Request
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*options)(r))
}

func (r *Request) check() error {
	tabular := r.Format == CSV || r.Format == JSONL
	switch {
	case !tabular && r.Table != "":
		return fmt.Errorf("option table: only csv and jsonl have tables, and the format is %q", r.Format)
	case r.Kind != "" && r.Table != Problems:
		return errors.New(`option kind: it needs the table "problems"`)
	case r.Query != nil && r.Format == WARC:
		return errors.New("option query: a WARC always holds the whole crawl")
	}
	return nil
}

// An Export is one file of a crawl as it stood when Prepare read it. A running
// crawl may go on meanwhile.
type Export struct {
	Label
	source
	request Request
	pages   []crawl.ID // Those that the query chose.
	write   func(context.Context, io.Writer) error
}

// Prepare checks a request and reads its crawl. The export calls progress often.
func Prepare(ctx context.Context, s store.Store, request Request, progress func(Progress)) (*Export, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	reader, err := crawl.Open(ctx, s, request.ID)
	if err != nil {
		return nil, err
	}
	e := &Export{source: newSource(s, reader, progress), request: request}
	if e.pages, _, err = e.Select(ctx, *cmp.Or(request.Query, new(report.Query))); err != nil {
		return nil, err
	}
	switch request.Format {
	case CSV, JSONL:
		err = e.planTable(ctx)
	case ZIP:
		e.plan(".zip", zipType, e.writeCopy)
	case WARC:
		e.plan(".warc.gz", "application/gzip", e.writeWARC)
	case Markdown:
		e.plan("-markdown.zip", zipType, e.writeMarkdown)
	case Sitemap:
		err = e.planSitemap(ctx, sitemapLimits())
	default:
		err = fmt.Errorf("format: expected one of %q, got %q", []Format{CSV, JSONL, ZIP, WARC, Markdown, Sitemap}, request.Format)
	}
	return e, err
}

// plan names the file after the site and the day of the crawl, and says what writes it.
func (e *Export) plan(suffix, mediaType string, write func(context.Context, io.Writer) error) {
	site := strings.NewReplacer(":", "_", "[", "", "]", "").Replace(weburl.Host(e.Summary.URL))
	e.Label, e.write = Label{site + "-" + e.created().Format(time.DateOnly) + suffix, mediaType}, write
}

// chunkSize is the usual size of a write. Each costs a message between threads.
const chunkSize = 512 << 10

// Stream writes the file to out, and goes no faster than out takes it. It is called once.
func (e *Export) Stream(ctx context.Context, out io.Writer) error {
	buffered := bufio.NewWriterSize(out, chunkSize)
	err := e.write(ctx, buffered)
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("the crawl was deleted during its export: %w", err)
	} else if err != nil {
		return err
	}
	return buffered.Flush()
}
