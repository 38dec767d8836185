package spider

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/fetch"
	"spinneret/core/store"
	"spinneret/core/weburl"
)

const home = "http://a.test"

// An answer is what the fake web says to one request.
type answer struct {
	status int // 200 if zero.
	header fetch.Header
	body   string
	delay  time.Duration
	fault  fetch.Fault
	cookie bool
	landed string
}

func links(targets ...string) answer {
	var body strings.Builder
	for _, target := range targets {
		fmt.Fprintf(&body, `<a href="%s">link</a>`, target)
	}
	return answer{body: body.String()}
}

func redirect(to string) answer { return answer{status: 302, header: fetch.Header{"location", to}} }

func text(body string) answer {
	return answer{body: body, header: fetch.Header{"content-type", "text/plain"}}
}

func (a answer) after(delay time.Duration) answer {
	a.delay = delay
	return a
}

type seen struct {
	fetch.Request
	at time.Duration
}

// A web is a set of fake sites, with a store and a spider's other surroundings.
// Pages of the home origin are named by their target alone.
type web struct {
	t     *testing.T
	store store.Store
	pages map[string]answer
	// route, if set, is asked first. n counts requests for the URL, from 1.
	route    func(name string, n int, req *fetch.Request) (answer, bool)
	announce func([]crawl.Page, crawl.Summary, func())

	mu             sync.Mutex
	began          time.Time
	log            []seen
	counts         map[string]int
	inFlight, peak int
}

// onWeb runs test on virtual time.
func onWeb(t *testing.T, pages map[string]answer, test func(w *web)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		test(&web{t: t, store: new(store.Memory), pages: pages, began: time.Now(), counts: map[string]int{}})
	})
}

func name(url string) string {
	if weburl.Origin(url) == home {
		return weburl.Target(url)
	}
	return url
}

func (w *web) Fetch(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
	name := name(req.URL)
	w.mu.Lock()
	w.log = append(w.log, seen{*req, time.Since(w.began)})
	w.counts[name]++
	w.inFlight++
	w.peak = max(w.peak, w.inFlight)
	a, found := answer{}, false
	if w.route != nil {
		a, found = w.route(name, w.counts[name], req)
	}
	if !found {
		if a, found = w.pages[name]; !found {
			a.status = 404
		}
	}
	w.mu.Unlock()
	defer func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.inFlight--
	}()
	if err := clock.Sleep(ctx, clock.Real{}, max(a.delay, time.Millisecond)); err != nil {
		return nil, err
	}
	if a.fault != 0 {
		return nil, &fetch.Failure{Fault: a.fault, Detail: "as scripted", Direct: a.fault == fetch.Opaque}
	}
	response := &fetch.Response{Status: max(a.status, 200), SetCookie: a.cookie, Landed: a.landed}
	response.Header = append(append(response.Header, a.header...), "content-type", "text/html")
	if req.MaxBody > 0 {
		response.Body = fetch.BodyOf([]byte(a.body))
	}
	return response, nil
}

func (*web) Parse(_ context.Context, in document.Input) (document.Result, error) {
	return document.NewReader().Read(in)
}

func (w *web) try(ctx context.Context, task Task) (crawl.Summary, error) {
	env := Env{Store: w.store, Parser: w, Clock: clock.Real{}, Announce: w.announce}
	env.Fetcher = func(context.Context, crawl.Transport) (fetch.Fetcher, error) { return w, nil }
	return Run(ctx, env, task)
}

// A result is a crawl as it was stored.
type result struct {
	*crawl.Reader
	t     *testing.T
	pages map[string]crawl.Page
}

func (w *web) run(ctx context.Context, task Task) result {
	w.t.Helper()
	summary, err := w.try(ctx, task)
	if err != nil {
		w.t.Fatal(err)
	}
	reader, err := crawl.Open(w.t.Context(), w.store, task.ID)
	if err != nil {
		w.t.Fatal(err)
	}
	r := result{reader, w.t, map[string]crawl.Page{}}
	for _, n := range reader.Nodes {
		if n.Record != nil {
			r.pages[name(n.URL)] = n.Page()
		}
	}
	if summary.Pages != len(r.pages) {
		w.t.Fatalf("the summary counts %d pages, and %d are stored", summary.Pages, len(r.pages))
	}
	r.Summary = summary
	return r
}

func (w *web) crawl(id, options string, start ...string) result {
	w.t.Helper()
	if start == nil {
		start = []string{home}
	}
	return w.run(w.t.Context(), Task{ID: id, Start: start, Options: []byte(options)})
}

func (w *web) resume(id, options string) result {
	w.t.Helper()
	return w.run(w.t.Context(), Task{ID: id, Options: []byte(options)})
}

// requests returns the requests for a page, in order.
func (w *web) requests(page string) (all []seen) {
	for _, s := range w.log {
		if name(s.URL) == page {
			all = append(all, s)
		}
	}
	return all
}

func (w *web) expectRequests(want map[string]int) {
	w.t.Helper()
	for page, n := range want {
		if w.counts[page] != n {
			w.t.Errorf("%s was requested %d times, want %d", page, w.counts[page], n)
		}
	}
}

// expect checks the state, the causes of the notices, and some pages, each
// given as "verdict", "verdict/cause", or "" for none.
func (r result) expect(state crawl.State, notices string, pages map[string]string) {
	r.t.Helper()
	var causes []string
	for _, n := range r.Summary.Notices {
		causes = append(causes, string(n.Cause))
	}
	if got := strings.Join(causes, " "); r.Summary.State != state || got != notices {
		r.t.Errorf("ended %s with notices %q (%s), want %s with %q", r.Summary.State, got, r.Summary.Reason, state, notices)
	}
	for page, want := range pages {
		p := r.pages[page]
		if got := strings.TrimSuffix(string(p.Verdict)+"/"+string(p.Cause), "/"); got != want {
			r.t.Errorf("%s is %q (%s), want %q", page, got, p.Reason, want)
		}
	}
}
