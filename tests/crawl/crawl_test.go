// Package crawl tests the spider in a real browser, through the API and the page.
package crawl

import (
	"fmt"
	"net/http"
	"testing"

	"spinneret/core/crawl"
	"spinneret/tests/harness"
)

type object = map[string]any

// An outcome is all that the API says of a crawl that has stopped.
type outcome struct {
	Summary  crawl.Summary
	Pages    []crawl.Page
	Problems []struct {
		Kind, URL string
		Sources   []struct{ URL, Text string }
	}
}

const describe = `return { summary: await c.done, pages: await c.pages(), problems: await c.problems() }`

// runCrawl crawls to a stop, and leaves the handle in the page as `c`.
func runCrawl(tab *harness.Page, start any, options object) outcome {
	return harness.Eval[outcome](tab, `window.c = (await api()).crawl(args[0], args[1]);`+describe, start, options)
}

func (o outcome) page(url string) crawl.Page {
	for _, p := range o.Pages {
		if p.URL == url {
			return p
		}
	}
	return crawl.Page{}
}

// expectWhole fails unless the crawl is done, with exactly n good pages.
func (o outcome) expectWhole(t *testing.T, n int) {
	t.Helper()
	if o.Summary.State != crawl.Done || o.Summary.Verdicts[crawl.OK] != n || len(o.Pages) != n {
		t.Fatalf("want %d good pages, got %d rows and %+v", n, len(o.Pages), o.Summary)
	}
}

// openApp opens the app, served with its relay, in a browser of its own.
func openApp(t *testing.T) *harness.Page {
	t.Parallel()
	return harness.Launch(t).Open(harness.Start(t).URL)
}

func html(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, body)
	}
}

// routes serves handlers by exact path, and 404 for the rest.
type routes map[string]http.HandlerFunc

func (s routes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if handler := s[r.URL.Path]; handler != nil {
		handler(w, r)
	} else {
		http.NotFound(w, r)
	}
}
