package restore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/export/warc"
	"spinneret/core/fetch"
	"spinneret/core/spider"
	"spinneret/core/weburl"
)

// readCapture takes in a record that holds a URL's answer.
func (im *importer) readCapture(ctx context.Context, record *warc.Record) error {
	if id, ok := im.Lookup(record.Target()); ok && im.awaited[id] != nil && im.awaited[id].Status != 0 {
		return im.readListed(ctx, id, record)
	}
	url, err := weburl.Parse(record.Target())
	if err != nil {
		return nil // Tools also archive their logs, DNS answers and screenshots.
	}
	if _, known := im.Lookup(url.Href); !known && weburl.Target(url.Href) == "/robots.txt" {
		return nil // The tool read it for itself; no page has linked to it.
	}
	id := im.Intern(url.Href)
	old := im.Nodes[id].Record
	if old != nil && old.Flags&crawl.HasBody != 0 || im.awaited[id] != nil {
		return nil // Of several captures, the first whole one counts, or else the last.
	}
	rec, err := im.judge(ctx, url.Href, record)
	if err != nil {
		return err
	}
	if digest := record.Fields.Get("warc-payload-digest"); digest != "" && rec.Flags&crawl.HasBody != 0 {
		im.payloads[digest] = id
	}
	date, _ := time.Parse(time.RFC3339, record.Fields.Get("warc-date"))
	if len(im.captured) == 0 && im.original == nil {
		if im.Summary.URL = url.Href; !date.IsZero() {
			im.Summary.Created = date.UnixMilli()
		}
	}
	rec.Timing.Start, im.captured = date, append(im.captured, id)
	im.SetRecord(id, rec)
	return nil
}

// readListed takes in a response that the manifest has announced.
func (im *importer) readListed(ctx context.Context, id crawl.ID, record *warc.Record) error {
	result, url, reader := im.awaited[id], im.Nodes[id].URL, im.parser
	response, err := im.response(record)
	if response == nil || err != nil && result.Flags&crawl.HasBody != 0 {
		return fmt.Errorf("the response for %s is damaged: %w", url, err)
	}
	if result.Cause == crawl.Unreadable { // What stopped a parser then would stop this one.
		reader = parser{}
	}
	rec := spider.Replay(ctx, im.Writer, reader, url, response)
	result.Apply(rec)
	im.SetRecord(id, rec)
	delete(im.awaited, id)
	return nil
}

// judge makes a record of a response from another tool. A response that cannot
// be read says nothing against its URL, and nothing against the rest of the file.
func (im *importer) judge(ctx context.Context, url string, record *warc.Record) (*crawl.Record, error) {
	response, fault := im.response(record)
	if record.Type() == "revisit" && response != nil {
		if id, ok := im.payloads[record.Fields.Get("warc-payload-digest")]; ok {
			data, err := im.storedBody(ctx, im.Nodes[id].Record)
			if err != nil {
				return nil, err
			}
			response.Body, response.Oversize, fault = fetch.BodyOf(data), false, nil
		}
	}
	rec := &crawl.Record{Cause: crawl.TooLarge}
	if response != nil {
		rec = spider.Replay(ctx, im.Writer, im.parser, url, response)
	}
	if fault != nil && rec.Cause == crawl.TooLarge { // The body was needed.
		rec.Verdict, rec.Cause, rec.Detail = crawl.Unchecked, crawl.Garbled, fault.Error()
	}
	return rec, nil
}

func (im *importer) storedBody(ctx context.Context, rec *crawl.Record) ([]byte, error) {
	if rec.Body.Seq == im.Summary.Batches {
		if err := im.commit(ctx); err != nil {
			return nil, err
		}
	}
	return im.Body(ctx, rec)
}

// response reads a record as the answer to a GET. If its body cannot be had, the
// error says why, and the response is marked oversize so that none is stored.
func (im *importer) response(record *warc.Record) (_ *fetch.Response, err error) {
	response := &fetch.Response{Status: 200, Header: fetch.Header{"content-type", record.Fields.Get("content-type")}}
	if record.Type() != "resource" {
		if response.Status, response.Header, err = record.Head(); err != nil {
			return nil, err
		}
		response.Header = withoutCookies(response.Header)
	}
	if err = im.readBody(record, response); err != nil || response.Oversize {
		response.Body, response.Oversize = fetch.Body{}, true
	}
	return response, err
}

func (im *importer) readBody(record *warc.Record, response *fetch.Response) error {
	if record.Type() == "revisit" {
		return warc.ErrPartial
	}
	payload, err := record.Payload(response.Header)
	if err != nil {
		return err
	}
	request, length, body := fetch.Request{MaxBody: spider.MaxBody}, response.Header.Length(), &response.Body
	body.NewSpool, body.Bytes = im.store.NewSpool, make([]byte, 0, min(length, fetch.MemoryLimit))
	response.Oversize, err = request.CopyBody(body, payload, length, im.buffer[:])
	span := response.Header.Get("content-range")
	if errors.Is(err, io.ErrUnexpectedEOF) || response.Status == 206 && span != "" && span != fmt.Sprintf("bytes 0-%d/%d", body.Size-1, body.Size) {
		return warc.ErrPartial
	}
	return err
}

// withoutCookies keeps a login that another tool archived out of storage.
func withoutCookies(header fetch.Header) (kept fetch.Header) {
	for field := range slices.Chunk(header, 2) {
		if field[0] != "set-cookie" && field[0] != "set-cookie2" {
			kept = append(kept, field...)
		}
	}
	return kept
}
