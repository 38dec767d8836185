package transport

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"

	"spinneret/core/fetch"
	"spinneret/tests/harness"
)

var large = strings.Repeat("0123456789abcdefg", 400_000)

// site allows CORS everywhere but on /closed. Its /endless reports its start and its end.
func site(endless chan<- struct{}) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/closed" {
			w.Header().Set("Access-Control-Allow-Origin", "*")
			w.Header().Set("Access-Control-Allow-Headers", "token")
		}
		if r.Method == http.MethodOptions {
			return
		}
		switch r.URL.Path {
		case "/large":
			w.Header().Set("Content-Encoding", "gzip")
			z, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			_, _ = io.WriteString(z, large)
			z.Close()
		case "/cut":
			w.Header().Set("Content-Length", "99999")
			fmt.Fprint(w, "half")
		case "/endless":
			endless <- struct{}{}
			for r.Context().Err() == nil {
				_, _ = io.WriteString(w, large)
			}
			endless <- struct{}{}
		case "/moved":
			http.Redirect(w, r, "/landed#part", http.StatusFound)
		default:
			w.Header().Set("Set-Cookie", "a=b; Path=/elsewhere")
			w.Header().Set("Name", "거미")
			fmt.Fprint(w, r.Header["Token"], r.Header["If-None-Match"], r.Header["Cookie"], r.Header["Referer"])
		}
	}
}

func TestTransports(t *testing.T) {
	endless := make(chan struct{}, 2)
	browser, program, away := harness.Launch(t), compile(t), harness.Serve(t, site(endless))
	open := func(t *testing.T, atRelay http.Handler) *rig {
		return newRig(t, browser, program, site(endless), atRelay)
	}

	for _, mode := range []string{"direct", "relay"} {
		t.Run(mode+" keeps the Fetcher contract", func(t *testing.T) {
			checkContract(t, open(t, newRelay()), mode, endless)
		})
	}
	t.Run("direct avoids the traps of fetch", func(t *testing.T) { checkDirect(t, open(t, newRelay()), away) })

	t.Run("auto waits for a relay that is down", func(t *testing.T) {
		r := open(t, newRelay())
		if home, away := r.fetch("auto", get(r.home+"/")), r.fetch("auto", get(away+"/closed")); !home.Direct || away.Direct || away.Status != 200 {
			t.Errorf("home %+v, away %+v", home, away)
		}
		r.setRelay(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
		for range 2 {
			if got := r.fetch("auto", get(away+"/")); got.Failure.Fault != fetch.RelayDown {
				t.Errorf("while down: %+v", got)
			}
		}
		r.setRelay(newRelay())
		if got := r.fetch("auto", get(away+"/")); got.Status != 200 || got.Direct {
			t.Errorf("once back: %+v", got)
		}
	})

	t.Run("a static host has no relay until one answers", func(t *testing.T) {
		r := open(t, http.NotFoundHandler())
		for _, static := range []http.Handler{http.NotFoundHandler(), site(nil), http.RedirectHandler("/", http.StatusFound)} {
			r.setRelay(static)
			if auto, relay := r.fetch("auto", get(away+"/")), r.fetch("relay", get(away+"/")); !auto.Direct || !strings.Contains(relay.Error, "make run") {
				t.Errorf("auto %+v, relay %+v", auto, relay)
			}
		}
		r.setRelay(newRelay())
		if got := r.fetch("auto", get(away+"/")); got.Status != 200 || got.Direct {
			t.Errorf("with a relay: %+v", got)
		}
	})
}

func checkContract(t *testing.T, r *rig, mode string, endless <-chan struct{}) {
	req := get(r.home + "/")
	req.Header, req.ETag = fetch.Header{"token", "거미"}, "v1"
	if got := r.fetch(mode, req); got.Body != "[거미] [v1] [] []" || got.Header.Get("name") != "거미" ||
		got.Header.Get("set-cookie") != "" || got.Direct != (mode == "direct") {
		t.Errorf("a plain request: %+v", got)
	}
	req = get(r.home + "/large")
	if got := r.fetch(mode, req); !got.Spooled || got.Oversize || got.Hash != xxhash.Sum64String(large) {
		t.Errorf("a large body: %+v", got)
	}
	req.MaxBody = len(large) - 1
	if got := r.fetch(mode, req); !got.Oversize || got.Size != 0 {
		t.Errorf("an oversize body: %+v", got)
	}
	req.MaxBody, req.Prefix = 100_001, true
	if got := r.fetch(mode, req); !got.Oversize || got.Body != large[:100_001] {
		t.Errorf("a prefix: %d bytes", got.Size)
	}
	req.Head = true
	if got := r.fetch(mode, req); got.Status != 200 || got.Oversize || got.Size != 0 {
		t.Errorf("HEAD: %+v", got)
	}
	req.Private = false
	if got := r.fetch(mode, req); got.Failure.Fault != fetch.Private {
		t.Errorf("without leave: %+v", got)
	}
	if got := r.fetch(mode, get(r.home+"/cut")); got.Failure.Fault != fetch.Cut || got.Failure.Direct != (mode == "direct") {
		t.Errorf("a cut body: %+v", got)
	}

	req = get(r.home + "/endless")
	req.MaxBody = 1 << 50
	r.page.Run(`window.pending = call("one", args[0])`, order{Mode: mode, Request: req})
	<-endless
	if got := harness.Eval[outcome](r.page, `abort(); return pending`); got.Error != "context canceled" {
		t.Errorf("cancelled: %+v", got)
	}
	<-endless
}

func checkDirect(t *testing.T, r *rig, away string) {
	if got := r.fetch("direct", get(away+"/closed")); got.Failure.Fault != fetch.Opaque || !got.Failure.Direct {
		t.Errorf("no CORS: %+v", got)
	}
	req := get(away + "/")
	req.ETag = "v1"
	if got := r.fetch("direct", req); got.Body != "[] [] [] []" || got.Landed != "" {
		t.Errorf("conditional across origins: %+v", got)
	}
	req.URL = r.home + "/moved"
	if got := r.fetch("direct", req); got.Body != "[] [] [] []" || got.Landed != r.home+"/landed" {
		t.Errorf("conditional, and redirected: %+v", got)
	}
	req.Header = fetch.Header{"token", "secret"}
	for _, req.URL = range []string{r.home + "/moved", away + "/moved"} {
		if got := r.fetch("direct", req); got.Failure.Fault != fetch.Unfollowed {
			t.Errorf("the user's headers, redirected: %+v", got)
		}
	}
	req.Header = fetch.Header{"cookie", "secret"}
	if got := r.fetch("direct", req).Failure; got.Fault != fetch.Unsent || got.Detail != "cookie" {
		t.Errorf("a header that the browser drops: %+v", got)
	}
}

// BenchmarkManual fetches as many pages and bytes as the PostgreSQL manual has, 32 at a time.
func BenchmarkManual(b *testing.B) {
	const pages, size = 1169, 13700
	browser, program := harness.Launch(b), compile(b)
	for _, latency := range []time.Duration{0, 50 * time.Millisecond} {
		b.Run(latency.String(), func(b *testing.B) {
			origin := harness.Serve(b, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				time.Sleep(latency)
				w.Header().Set("Content-Length", fmt.Sprint(size))
				_, _ = io.WriteString(w, large[:size])
			}))
			r := newRig(b, browser, program, http.NotFoundHandler(), newRelay())
			for b.Loop() {
				if got := r.call("many", order{"relay", get(origin + "/"), pages}); got.Size != pages*size {
					b.Fatalf("%+v", got)
				}
			}
			b.ReportMetric(float64(r.posts.Load())/float64(b.N), "posts/op")
		})
	}
}
