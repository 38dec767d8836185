package spider

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/fetch"
	"spinneret/core/weburl"
)

func TestTwentyRedirectsWorkAndMoreDoNot(t *testing.T) {
	for hops, last := range map[int]string{20: "ok", 21: "broken/too-many-redirects"} {
		pages := map[string]answer{"/": links("/0"), fmt.Sprint("/", hops): {}}
		for i := range hops {
			pages[fmt.Sprint("/", i)] = redirect(fmt.Sprint("/", i+1))
		}
		onWeb(t, pages, func(w *web) { w.crawl("a", "").expect(crawl.Done, "", map[string]string{"/20": last, "/21": ""}) })
	}
}

func TestOddRedirects(t *testing.T) {
	pages := map[string]answer{
		"/": links("/none", "/bad", "/mail", "/self", "/p"), "/none": {status: 302}, "/bad": redirect("http://["), "/mail": redirect("mailto:a@a.test"),
		"/self": redirect("/self"), "/p": redirect("/q"), "/q": redirect("/p"),
	}
	onWeb(t, pages, func(w *web) {
		w.crawl("a", "").expect(crawl.Done, "", map[string]string{
			"/none": "broken/bad-redirect", "/bad": "broken/bad-redirect", "/mail": "redirect",
			"/self": "broken/redirect-loop", "/p": "broken/redirect-loop", "/q": "broken/redirect-loop",
		})
		w.run(w.t.Context(), Task{ID: "a", Recheck: []string{home + "/p"}, Narrow: true}).
			expect(crawl.Done, "", map[string]string{"/p": "broken/redirect-loop", "/q": "broken/redirect-loop"})
		pages["/q"] = answer{}
		w.run(w.t.Context(), Task{ID: "a", Recheck: []string{home + "/p"}, Narrow: true}).
			expect(crawl.Done, "", map[string]string{"/p": "redirect", "/q": "ok"})
	})
}

func TestARedirectThatSetsACookieMayComeBack(t *testing.T) {
	gate, forever := redirect("/"), redirect("/forever")
	gate.cookie, forever.cookie = true, true
	onWeb(t, map[string]answer{"/": links("/forever"), "/gate": gate, "/forever": forever}, func(w *web) {
		w.route = func(page string, n int, _ *fetch.Request) (answer, bool) {
			return redirect("/gate"), page == "/" && n == 1
		}
		w.crawl("a", "").expect(crawl.Done, "", map[string]string{"/": "ok", "/gate": "redirect", "/forever": "broken/redirect-loop"})
	})
}

func TestOnlyAStartRedirectMovesTheScope(t *testing.T) {
	pages := map[string]answer{
		"/": redirect("http://www.a.test/"), "http://www.a.test/": links("/in", "/away", home+"/old"),
		"http://www.a.test/in": {}, "http://www.a.test/away": redirect("http://b.test/"),
	}
	onWeb(t, pages, func(w *web) {
		w.crawl("a", "").expect(crawl.Done, "", map[string]string{"http://www.a.test/in": "ok", "http://b.test/": "", "/old": ""})
		if w.requests("http://www.a.test/")[0].Private {
			t.Error("a host that a redirect led to had leave to be private")
		}
	})
}

func TestAStartRedirectThatWouldLoseAccessStops(t *testing.T) {
	for _, c := range []struct{ to, options string }{
		{"http://www.a.test/", `{"headers":{"x-key":"secret"}}`}, {"http://127.0.0.1:81/", ""}, {"http://intranet.test/", ""},
	} {
		onWeb(t, map[string]answer{"/": redirect(c.to), "http://intranet.test/": {fault: fetch.Private}}, func(w *web) {
			r := w.crawl("a", c.options)
			if r.expect(crawl.Failed, "start-moved", map[string]string{c.to: "skipped/start-moved"}); r.Summary.Notices[0].URL != c.to {
				t.Errorf("offered %+v", r.Summary.Notices)
			}
		})
	}
}

func TestCredentialsReachOnlyStartOriginsAndNeverStorage(t *testing.T) {
	pages := map[string]answer{
		"/": redirect("https://a.test/"), "https://a.test/": {body: links("/logout", "http://b.test/", "/out").body + "<img src=/delete.png>"},
		"https://a.test/out": redirect("https://a.test:8443/"), "https://a.test/robots.txt": redirect("http://b.test/robots.txt"), "https://a.test/delete.png": text("x"),
	}
	onWeb(t, pages, func(w *web) {
		r := w.crawl("a", `{"headers":{"X-Key":"secret"},"external":true}`, "http://me:hunter2@a.test")
		r.expect(crawl.Done, "risky", map[string]string{"https://a.test/logout": "skipped/risky", "https://a.test/delete.png": "ok"})
		for _, req := range w.log {
			want := weburl.Host(req.URL) == "a.test"
			if has := req.Header.Get("x-key") == "secret" && req.Header.Get("authorization") == "Basic bWU6aHVudGVyMg=="; has != want || req.Private != want || !want && req.Header != nil {
				t.Errorf("%s got %v, private %v", req.URL, req.Header, req.Private)
			}
		}
		logs, _ := w.store.Logs(t.Context(), "a", 0, r.Summary.Batches)
		summary, _ := w.store.Summary(t.Context(), "a")
		for _, secret := range []string{"secret", "hunter2", "bWU6"} {
			if bytes.Contains(slices.Concat(append(logs, summary)...), []byte(secret)) {
				t.Errorf("%s is in storage", secret)
			}
		}
		if _, err := w.try(w.t.Context(), Task{ID: "a"}); err == nil || !strings.Contains(err.Error(), "authorization, x-key") {
			t.Errorf("a resume without the login: %v", err)
		}
		w.resume("a", `{"auth":"me:hunter2"}`).expect(crawl.Done, "risky", nil)
	})
}

func TestADirectFetchThatLandsElsewhereIsNotRepeated(t *testing.T) {
	landed := links("intro")
	landed.landed = home + "/docs/"
	onWeb(t, map[string]answer{"/": links("/docs", "/away"), "/docs": landed, "/docs/intro": {}, "/away": {landed: "http://b.test/", body: landed.body}}, func(w *web) {
		w.crawl("a", "").expect(crawl.Done, "", map[string]string{"/docs": "redirect", "/docs/": "ok", "/docs/intro": "ok", "/away": "redirect", "http://b.test/": ""})
		w.expectRequests(map[string]int{"/docs/": 0, "http://b.test/intro": 0})
	})
}

func TestAnImportedCrawlTrustsOnlyTheStartThatIsShown(t *testing.T) {
	onWeb(t, nil, func(w *web) {
		stopped, stop := context.WithCancel(w.t.Context())
		stop()
		r := w.run(stopped, Task{ID: "a", Start: []string{home, "http://b.test"}})
		r.Summary.Imported = true
		if err := crawl.Restate(w.t.Context(), w.store, &r.Summary, time.Now()); err != nil {
			t.Fatal(err)
		}
		w.resume("a", `{"auth":"me:secret"}`)
		if shown, other := w.requests("/")[0], w.requests("http://b.test/")[0]; !shown.Private || shown.Header == nil || other.Private || other.Header != nil {
			t.Errorf("asked %+v and %+v", shown, other)
		}
	})
}
