package crawl

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"spinneret/core/crawl"
	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

func TestBothTransportsStoreEveryBodyByteForByte(t *testing.T) {
	tab, site := openApp(t), sites.Generated{Pages: 150, Links: 6, Words: 3000}
	for _, transport := range []string{"direct", "relay"} {
		recorder := sites.Record(sites.CORS(site))
		origin := harness.Serve(t, recorder)
		runCrawl(tab, origin, object{"transport": transport}).expectWhole(t, site.Pages)
		for target, times := range recorder.Times() {
			if len(times) != 1 {
				t.Errorf("%s: %s was requested %d times", transport, target, len(times))
			}
		}
		for i := 0; i < site.Pages; i += 7 {
			if body := harness.Eval[[]byte](tab, `return btoa(String.fromCharCode(...await c.body(args[0])))`, origin+site.Path(i)); !bytes.Equal(body, site.Body(i)) {
				t.Errorf("%s: page %d differs", transport, i)
			}
		}
	}
}

func TestTheFourStylesAgree(t *testing.T) {
	origin := harness.Serve(t, sites.Generated{Pages: 40, Links: 4})
	got := harness.Eval[map[string]int](openApp(t), `
		const { crawl, open, list, remove } = await api();
		const n = { events: 0, once: 0, off: 0, done: 0, iterator: 0, late: 0, committed: 0 }, checks = [];
		const never = () => n.off++;
		const c = crawl(args[0], {}, (error, summary) => { n.callback = error ?? summary.pages });
		c.on("page", ({ url }) => { n.events++; checks.push(c.body(url).then(() => n.committed++)) })
			.once("page", () => n.once++).on("page", never).off("page", never).on("done", () => n.done++);
		n.listed = (await list()).filter(({ id }) => id === c.id).length;
		for await (const _ of c) n.iterator++;
		n.promise = (await c.done).pages;
		for await (const _ of await open(c.id)) n.late++;
		await Promise.all(checks);
		await remove(c.id);
		n.left = (await list()).length + await open(c.id).then(() => 1, () => 0);
		return n`, origin)
	for name, want := range map[string]int{
		"events": 40, "committed": 40, "callback": 40, "promise": 40, "iterator": 40, "late": 40, "once": 1, "done": 1, "listed": 1, "off": 0, "left": 0,
	} {
		if got[name] != want {
			t.Errorf("%s: %d, want %d", name, got[name], want)
		}
	}
}

func TestBadInputFailsDoneByName(t *testing.T) {
	tab := openApp(t)
	for call, name := range map[string]string{
		`"ftp://a.test/"`: "ftp://a.test/", `[]`: "start URL", `undefined`: "start URL", `"not a url"`: "not a url",
		`location.href, { depth: NaN }`: "depth", `location.href, { concurency: 2 }`: "concurency", `location.href, { signal: 1 }`: "signal",
		`location.href, { extract: { price: "p[" } }`: "price", `location.href, 3`: "options",
	} {
		messages := harness.Eval[[]string](tab, `
			const { crawl, list } = await api(), all = [], note = (e) => all.push(e instanceof Error ? e.message : "");
			const [start, options] = [`+call+`];
			const c = crawl(start, options, note).on("error", note);
			await (async () => { for await (const _ of c); })().catch(note);
			await c.done.catch(note);
			return [...all, ...(await list()).map(() => "")]`)
		if len(messages) != 4 || slices.ContainsFunc(messages, func(m string) bool { return !strings.Contains(m, name) }) {
			t.Errorf("crawl(%s): %q, want four errors that name %s", call, messages, name)
		}
	}
}

func TestPauseResumeAndAbort(t *testing.T) {
	tab, site := openApp(t), sites.Generated{Pages: 200, Links: 6}
	recorder := sites.Record(sites.Slow(20*time.Millisecond, site))
	origin := harness.Serve(t, recorder)
	announced := harness.Eval[[]string](tab, `
		const seen = [];
		window.c = (await api()).crawl(args[0], { concurrency: 2 }).on("page", (p) => seen.push(p.url));
		await until(() => seen.length > 10);
		await c.pause();
		if ((await c.done).state !== "paused" || (await c.pages()).length !== seen.length) throw new Error(JSON.stringify(c.summary));
		return seen`, origin)
	time.Sleep(200 * time.Millisecond) // For what was on the wire.
	paused := len(recorder.Times())
	if time.Sleep(200 * time.Millisecond); len(recorder.Times()) != paused {
		t.Error("requests went on after the pause")
	}
	states := harness.Eval[[]string](tab, `
		const controller = new AbortController(), run = c.resume({ signal: controller.signal });
		c.once("page", () => controller.abort());
		const early = (await api()).crawl(args[0] + "/never", { signal: AbortSignal.abort() });
		return [(await run).state, (await early.done).state]`, origin)
	if !slices.Equal(states, []string{"cancelled", "cancelled"}) || recorder.Times()["/never"] != nil {
		t.Errorf("after aborting: %v", states)
	}
	// The second resume changes the options of a running crawl, and both settle at its end.
	harness.Eval[outcome](tab, `const first = c.resume(); c.resume({ concurrency: 16 }); if ((await first).state !== "done") throw first;`+describe).expectWhole(t, site.Pages)
	for _, url := range announced {
		if times := recorder.Times()[strings.TrimPrefix(url, origin)]; len(times) != 1 {
			t.Errorf("%s was requested %d times", url, len(times))
		}
	}
}

func TestAnIteratorThatWaitsHoldsTheCrawlBack(t *testing.T) {
	site := sites.Generated{Pages: 1500, Links: 20}
	tab, recorder := openApp(t), sites.Record(site)
	tab.Run(`
		window.c = (await api()).crawl(args[0], { concurrency: 32 });
		window.pages = c[Symbol.asyncIterator]();
		await pages.next();
		await until(() => c.summary.pages >= 500);
		await new Promise((r) => setTimeout(r, 700))`, harness.Serve(t, recorder))
	if n := len(recorder.Times()); n > 600 {
		t.Errorf("%d pages were requested for an iterator that took one", n)
	}
	harness.Eval[outcome](tab, `await pages.return();`+describe).expectWhole(t, site.Pages)
}

func TestDirectFetchNeverCallsBrokenWhatItCannotSee(t *testing.T) {
	t.Parallel()
	tab := harness.Launch(t).Open(harness.Static(t))
	open := sites.CORS(routes{
		"/":      html(`<a href=/closed>a</a><a href=/gone>a</a><a href=/docs>a</a><a href=/hang>a</a>`),
		"/docs":  func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/docs/", http.StatusFound) },
		"/docs/": html(`<a href=intro>a</a>`), "/docs/intro": html(""),
		"/hang": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	})
	origin := harness.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/closed" || r.URL.Path == "/robots.txt" {
			http.NotFound(w, r)
		} else {
			open.ServeHTTP(w, r)
		}
	}))
	got := runCrawl(tab, origin, object{"retries": 0, "timeout": 3000})
	for path, want := range map[string]crawl.Verdict{"/closed": "unchecked", "/hang": "unchecked", "/gone": "broken", "/docs": "redirect", "/docs/intro": "ok"} {
		if page := got.page(origin + path); page.Verdict != want {
			t.Errorf("%s: %+v, want %s", path, page, want)
		}
	}
	if reason := got.page(origin + "/closed").Reason; !strings.Contains(reason, "CORS") || !strings.Contains(reason, "make run") || !strings.Contains(got.Summary.Reason, "robots.txt") {
		t.Errorf("reasons: %q and %q", reason, got.Summary.Reason)
	}
	if message := harness.Eval[string](tab, `return (await api()).crawl(args[0], { transport: "relay" }).done.catch((e) => e.message)`, origin); !strings.Contains(message, "without a relay") {
		t.Errorf("asking for a relay where there is none: %s", message)
	}
}

func TestLoginsCookiesAndPrivateAddresses(t *testing.T) {
	tab, other := openApp(t), sites.Record(html(""))
	elsewhere := harness.Serve(t, other)
	origin := harness.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, noCookie := r.Cookie("session")
		switch user, password, _ := r.BasicAuth(); {
		case user != "me" || password != "p@ss":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/" && noCookie != nil:
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "cookie-secret"})
			html(`<a href=/in>a</a><a href=`+elsewhere+`>a</a>`)(w, r)
		case r.URL.Path != "/in" || noCookie != nil:
			w.WriteHeader(http.StatusTeapot)
		}
	}))
	for range 2 { // The second crawl must not have the first one's cookie.
		got := runCrawl(tab, strings.Replace(origin, "//", "//me:p%40ss@", 1), object{"external": true})
		if got.page(origin+"/in").Verdict != crawl.OK || got.page(elsewhere+"/").Cause != crawl.PrivateAddress || len(other.Times()) > 0 {
			t.Fatalf("%+v", got.Pages)
		}
	}
	stored := harness.Eval[string](tab, `
		const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result) });
		const db = await done(indexedDB.open("spinneret")), parts = [];
		for (const name of db.objectStoreNames) parts.push(...await done(db.transaction(name).objectStore(name).getAll()));
		return new Blob(parts).text()`)
	for secret, want := range map[string]bool{"/in": true, "p@ss": false, "p%40ss": false, "bWU6": false, "cookie-secret": false} {
		if strings.Contains(stored, secret) != want {
			t.Errorf("%q in storage: want %v", secret, want)
		}
	}
}

func TestThePageCanReachOnlyItsOwnOrigin(t *testing.T) {
	recorder := sites.Record(sites.CORS(html("")))
	blocked := harness.Eval[[]string](openApp(t), `
		const blocked = new Set();
		addEventListener("securitypolicyviolation", (e) => blocked.add(e.effectiveDirective));
		fetch(args[0]).catch(() => {});
		new Image().src = args[0];
		document.body.append(Object.assign(document.createElement("script"), { textContent: "window.ran = true" }), Object.assign(document.createElement("iframe"), { src: args[0] }));
		await until(() => blocked.size === 4);
		return window.ran ? [] : [...blocked].sort()`, harness.Serve(t, recorder))
	if !slices.Equal(blocked, []string{"connect-src", "frame-src", "img-src", "script-src-elem"}) || len(recorder.Times()) > 0 {
		t.Errorf("blocked %v, and requested %v", blocked, recorder.Times())
	}
}
