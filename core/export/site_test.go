package export

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"io"
	"strings"
	"testing"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/fetch"
	"spinneret/core/spider"
	"spinneret/core/store"
)

const home = "http://a.test"

// An answer is what a fake site says to a URL: by default, HTML with status 200.
type answer struct {
	status    int
	mediaType string
	header    fetch.Header
	body      string
	fault     fetch.Fault
	landed    string
}

func redirect(to string) answer { return answer{status: 301, header: fetch.Header{"location", to}} }

// A site names the pages of home by their target alone. Any other URL is a 404.
type site map[string]answer

func (s site) Fetch(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
	a, found := s[strings.TrimPrefix(req.URL, home)]
	if !found {
		a.status = 404
	}
	if a.fault != 0 {
		return nil, &fetch.Failure{Fault: a.fault, Detail: "as scripted"}
	}
	response := &fetch.Response{Status: cmp.Or(a.status, 200), Landed: a.landed}
	response.Header = append(fetch.Header{"content-type", cmp.Or(a.mediaType, "text/html")}, a.header...)
	if req.MaxBody > 0 {
		response.Body = fetch.BodyOf([]byte(a.body))
	}
	return response, nil
}

func (site) Parse(_ context.Context, in document.Input) (document.Result, error) {
	return document.NewReader().Read(in)
}

// A stored crawl is ready to export.
type stored struct {
	t     *testing.T
	store store.Store
	id    string
}

func (s site) run(c stored, task spider.Task) stored {
	c.t.Helper()
	env := spider.Env{Store: c.store, Parser: s, Clock: clock.Real{}}
	env.Fetcher = func(context.Context, crawl.Transport) (fetch.Fetcher, error) { return s, nil }
	if _, err := spider.Run(c.t.Context(), env, task); err != nil {
		c.t.Fatal(err)
	}
	return c
}

func (s site) crawl(t *testing.T, options string) stored {
	t.Helper()
	return s.run(stored{t, new(store.Memory), "c"}, spider.Task{ID: "c", Start: []string{home}, Options: []byte(options)})
}

func (c stored) prepare(format Format, options Options) *Export {
	c.t.Helper()
	e, err := Prepare(c.t.Context(), c.store, Request{options, c.id, format}, func(Progress) {})
	if err != nil {
		c.t.Fatal(err)
	}
	return e
}

func (c stored) stream(e *Export) []byte {
	c.t.Helper()
	var out bytes.Buffer
	if err := e.Stream(c.t.Context(), &out); err != nil {
		c.t.Fatal(err)
	}
	return out.Bytes()
}

func (c stored) export(format Format, options Options) []byte {
	c.t.Helper()
	return c.stream(c.prepare(format, options))
}

func unzip(t *testing.T, data []byte) map[string]string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, f := range archive.File {
		r, err := f.Open()
		if err != nil {
			t.Fatal(err)
		}
		content, err := io.ReadAll(r)
		if err != nil {
			t.Fatal(err)
		}
		files[f.Name] = string(content)
	}
	return files
}

func expectParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s is not in:\n%s", part, text)
		}
	}
}
