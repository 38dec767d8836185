// Package workbench does a site owner's jobs in a real browser, through the page and the API.
package workbench

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	"spinneret/core/fetch"
	"spinneret/core/spider/spidertest"
	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

// A liveSite serves a made-up site that a test can edit between requests.
type liveSite struct {
	*sites.Recorder
	URL string

	mu    sync.Mutex
	pages spidertest.Site
}

func serve(t *testing.T, pages spidertest.Site) *liveSite {
	s := &liveSite{pages: pages}
	s.Recorder = sites.Record(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		response := spidertest.Must(s.pages.Fetch(r.Context(), &fetch.Request{URL: r.RequestURI, MaxBody: 1}))
		for i := 0; i < len(response.Header); i += 2 {
			w.Header().Add(response.Header[i], response.Header[i+1])
		}
		w.WriteHeader(response.Status)
		_, _ = w.Write(response.Body.Bytes)
	}))
	s.URL = harness.Serve(t, s)
	return s
}

func (s *liveSite) edit(changes spidertest.Site) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.pages, changes)
}

func (s *liveSite) requests() (n int) {
	for _, times := range s.Times() {
		n += len(times)
	}
	return n
}

func shop() spidertest.Site {
	return spidertest.Site{
		"/": "<title>Shop</title><h1>Shop</h1>\n<a href=/items/silk>Silk</a> <a href=/items/thread>Thread</a> <a href=/old>About</a>\n" +
			"<a href=https://elsewhere.test/>Friends</a>",
		"/items/silk":   "<title>Silk</title><h1>Silk</h1><p class=price>$4</p>\n\n<a href=/gone>Size <b>guide</b></a><p>거미줄은 튼튼하다",
		"/items/thread": "<title>&lt;img src=x&gt;</title><h1>Thread</h1><p class=price>=1+1</p>\n<a href=/about#team>Our team</a>",
		"/old":          "301\nlocation: /about",
		"/about":        "200\nx-served-by: loom\n\n<h1>About</h1>",
	}
}

func openApp(t *testing.T) *harness.Page {
	t.Parallel()
	return harness.Launch(t).Open(harness.Start(t).URL)
}

// crawlByHand starts a crawl from the form, and waits for it to end.
func crawlByHand(tab *harness.Page, url string) {
	tab.Fill("Start URL", url)
	tab.Click("Start crawl")
	tab.WaitText("Crawl again")
}

// show crawls through the API, leaves the handle in the page as `c`, and opens a tab of the workbench.
func show(tab *harness.Page, url, place string) {
	tab.Run(`window.c = (await api()).crawl(args[0], { concurrency: 32 }); await c.done; location.hash = "#/crawl/" + c.id + "/" + args[1]`, url, place)
}

// expectTexts waits until the elements that match selector read as want, give or take white space.
func expectTexts(tab *harness.Page, selector string, want ...string) {
	tab.Run(`await until(() => [...document.querySelectorAll(args[0])].map((e) => e.innerText.replace(/\s+/g, " ").trim()).join("|") === args[1])`,
		selector, strings.Join(want, "|"))
}

// download clicks a button and returns the text of the file that it saves.
func download(tab *harness.Page, button string) string {
	tab.Run(`window.saved = null; HTMLAnchorElement.prototype.click = () => {};
		URL.createObjectURL = (blob) => { window.saved = blob; return "blob:" }`)
	tab.Click(button)
	return harness.Eval[string](tab, `return (await until(() => window.saved)).text()`)
}

func expect(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("\n got %v\nwant %s", got, want)
	}
}
