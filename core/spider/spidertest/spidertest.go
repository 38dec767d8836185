// Package spidertest crawls made-up sites into a memory store, for the tests of
// whatever reads a crawl.
package spidertest

import (
	"context"
	"strconv"
	"strings"
	"testing"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/fetch"
	"spinneret/core/spider"
	"spinneret/core/store"
)

// Home is where a crawl starts unless its task says otherwise.
const Home = "https://a.test"

// A Site maps a URL, or a target on Home, to its answer. An answer is an HTML
// body, or a status and headers, one a line, and then a blank line and a body:
//
//	"/old": "301\nlocation: /new"
//
// Any other URL is a 404.
type Site map[string]string

// Fetch implements fetch.Fetcher.
func (s Site) Fetch(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
	answer, found := s[strings.TrimPrefix(req.URL, Home)]
	if !found {
		answer = "404"
	}
	response := &fetch.Response{Status: 200}
	head, body, _ := strings.Cut(answer, "\n\n")
	lines := strings.Split(head, "\n")
	if status, err := strconv.Atoi(lines[0]); err == nil {
		response.Status, answer = status, body
		for _, line := range lines[1:] {
			name, value, _ := strings.Cut(line, ": ")
			response.Header = append(response.Header, name, value)
		}
	}
	if response.Header.Get("content-type") == "" {
		response.Header = append(response.Header, "content-type", "text/html; charset=utf-8")
	}
	if req.MaxBody > 0 {
		response.Body = fetch.BodyOf([]byte(answer))
	}
	return response, nil
}

// Parse implements spider.Parser.
func (Site) Parse(_ context.Context, in document.Input) (document.Result, error) {
	return document.NewReader().Read(in)
}

// Run does one task against the site, and opens the crawl as it is then stored.
func (s Site) Run(t testing.TB, into store.Store, task spider.Task) *crawl.Reader {
	t.Helper()
	env := spider.Env{Store: into, Parser: s, Clock: clock.Real{}}
	env.Fetcher = func(context.Context, crawl.Transport) (fetch.Fetcher, error) { return s, nil }
	if _, err := spider.Run(t.Context(), env, task); err != nil {
		t.Fatal(err)
	}
	return Must(crawl.Open(t.Context(), into, task.ID))
}

// Crawl crawls the site from Home, with options in JSON, into a store of its own.
func (s Site) Crawl(t testing.TB, options string) *crawl.Reader {
	t.Helper()
	return s.Run(t, new(store.Memory), spider.Task{ID: "c", Start: []string{Home}, Options: []byte(options)})
}

// Short returns a URL without Home.
func Short(url string) string { return strings.TrimPrefix(url, Home) }

// Must returns a result that a test expects to get.
func Must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}
