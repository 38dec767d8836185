package crawl

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spinneret/core/crawl"
	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

// slowSite takes long enough, two at a time, to be interrupted.
func slowSite() (*sites.Recorder, int) {
	site := sites.Generated{Pages: 300, Links: 6, Words: 50}
	return sites.Record(sites.CORS(sites.Slow(25*time.Millisecond, site))), site.Pages
}

// startSlowly starts a crawl as `c`, and returns once some pages, listed in `seen`, are announced.
func startSlowly(tab *harness.Page, origin string, options object) (id string) {
	return harness.Eval[string](tab, `
		window.seen = [];
		window.c = (await api()).crawl(args[0], { concurrency: 2, ...args[1] }).on("page", (p) => seen.push(p.url));
		await until(() => seen.length > 10);
		return c.id`, origin, options)
}

const resumeFast = `await c.resume({ concurrency: 32 });` + describe

func expectPaused(t *testing.T, s crawl.Summary, cause crawl.Cause) {
	t.Helper()
	if s.State != crawl.Paused || len(s.Notices) == 0 || s.Notices[0].Cause != cause || s.Pages == 0 || s.Verdicts[crawl.OK] != s.Pages {
		t.Fatalf("want a pause for %s with only good pages, got %+v", cause, s)
	}
}

func expectOnce(t *testing.T, site *sites.Recorder, origin string, announced []string) {
	t.Helper()
	for _, page := range announced {
		if times := site.Times()[strings.TrimPrefix(page, origin)]; len(times) != 1 {
			t.Errorf("%s was announced, and requested %d times", page, len(times))
		}
	}
}

func TestAKilledBrowserLosesNothingThatWasAnnounced(t *testing.T) {
	for _, transport := range []string{"direct", "relay"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			app, browser := harness.Start(t), harness.Launch(t)
			site, size := slowSite()
			origin, tab := harness.Serve(t, site), browser.Open(app.URL)
			id := startSlowly(tab, origin, object{"transport": transport})
			announced := harness.Eval[[]string](tab, `await new Promise((r) => c.once("progress", r)); return seen`)
			browser.Kill()

			tab = harness.LaunchOn(t, browser.Profile).Open(app.URL)
			expectPaused(t, harness.Eval[crawl.Summary](tab, `window.c = await (await api()).open(args[0]); return c.done`, id), crawl.Interrupted)
			harness.Eval[outcome](tab, resumeFast).expectWhole(t, size)
			expectOnce(t, site, origin, announced)
			if title := harness.Eval[string](tab, `return new TextDecoder().decode(await c.body(args[0]))`, origin); !strings.Contains(title, "Page 0") {
				t.Errorf("the first body reads %q", title)
			}
		})
	}
}

func TestOneTabRunsACrawlAndAnotherWatches(t *testing.T) {
	t.Parallel()
	app, browser := harness.Start(t), harness.Launch(t)
	site, size := slowSite()
	origin := harness.Serve(t, site)
	first, second := browser.Open(app.URL), browser.Open(app.URL)
	id := startSlowly(first, origin, object{"concurrency": 1, "delay": 100})
	first.Hide()
	refusals := harness.Eval[[]string](second, `
		const { open, remove } = await api();
		window.c = await open(args[0]);
		const refusals = await Promise.all([c.resume(), remove(c.id), c.pause()].map((p) => p.then(() => "", (e) => e.message)));
		const before = (await c.pages()).length;
		await until(async () => c.summary.pages > before && (await c.pages()).length > before);
		return refusals`, id)
	for _, message := range refusals {
		if !strings.Contains(message, "in use") {
			t.Errorf("the second tab was told %q", message)
		}
	}
	// With a timer for every request, a throttled engine would take minutes.
	announced := harness.Eval[[]string](first, `await c.pause(); const before = [...seen]; c.resume({ delay: 1, concurrency: 16 }); await new Promise((r) => c.once("progress", r)); return before`)
	harness.Eval[outcome](second, `window.c = await (await api()).open(c.id); await until(() => c.summary.state === "done");`+describe).expectWhole(t, size)
	expectOnce(t, site, origin, announced)
}

func TestTheRelayDiesAndReturns(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	tab := harness.Launch(t).Open(app.URL)
	site, size := slowSite()
	startSlowly(tab, harness.Serve(t, site), nil)
	app.Stop()
	expectPaused(t, harness.Eval[crawl.Summary](tab, `return c.done`), crawl.RelayDown)
	expectPaused(t, harness.Eval[crawl.Summary](tab, `return c.resume()`), crawl.RelayDown)
	address, _ := url.Parse(app.URL)
	harness.StartCommand(t, exec.Command(filepath.Join(harness.Root(), "bin/spinneret"), "-addr", address.Host))
	harness.Eval[outcome](tab, resumeFast).expectWhole(t, size)
}

func TestAHostThatWasAnsweringGoesAway(t *testing.T) {
	tab := openApp(t)
	for _, transport := range []string{"direct", "relay"} {
		site, size := slowSite()
		listen := func(address string) (*http.Server, string) {
			listener, err := net.Listen("tcp", address)
			if err != nil {
				t.Fatal(err)
			}
			server := &http.Server{Handler: site}
			go func() { _ = server.Serve(listener) }()
			t.Cleanup(func() { server.Close() })
			return server, listener.Addr().String()
		}
		server, address := listen("127.0.0.1:0")
		startSlowly(tab, "http://"+address, object{"transport": transport})
		server.Close()
		expectPaused(t, harness.Eval[crawl.Summary](tab, `return c.done`), crawl.HostDown)
		listen(address)
		harness.Eval[outcome](tab, resumeFast).expectWhole(t, size)
	}
}

func TestTheQuotaFills(t *testing.T) {
	tab, site := openApp(t), sites.Generated{Pages: 400, Links: 6, Words: 4000}
	app := harness.Eval[string](tab, `return location.origin`)
	tab.Command("Storage.overrideQuotaForOrigin", object{"origin": app, "quotaSize": 3 << 20})
	got := runCrawl(tab, harness.Serve(t, sites.Slow(10*time.Millisecond, site)), object{"concurrency": 4})
	if expectPaused(t, got.Summary, crawl.StorageFull); len(got.Pages) != got.Summary.Pages {
		t.Fatalf("%d pages are stored, of %d", len(got.Pages), got.Summary.Pages)
	}
	tab.Command("Storage.overrideQuotaForOrigin", object{"origin": app})
	harness.Eval[outcome](tab, resumeFast).expectWhole(t, site.Pages)
}

// sabotaged serves the app with extra files, and with a script ahead of the workers' own.
func sabotaged(t *testing.T, script string, extra routes) *harness.Page {
	t.Parallel()
	www := filepath.Join(harness.Root(), "www")
	shim, err := os.ReadFile(filepath.Join(www, "dist/worker.js"))
	if err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(www)))
	mux.HandleFunc("/dist/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprintf(w, "%s;\n%s", script, shim)
	})
	for path, handler := range extra {
		mux.Handle(path, handler)
	}
	return harness.Launch(t).Open(harness.Serve(t, mux) + "/")
}

func TestAParserThatCrashesOrHangsCostsOnlyItsPage(t *testing.T) {
	tab := sabotaged(t, `if (self.name === "parser") addEventListener("message", (event) => {
		const text = new TextDecoder().decode(event.data.bytes);
		while (text.includes("HANG"));
		if (text.includes("CRASH")) { event.stopImmediatePropagation(); throw new Error("as scripted") }
	})`, nil)
	origin := harness.Serve(t, sites.CORS(routes{
		"/": html(`<a href=/a>a</a><a href=/crash>a</a><a href=/hang>a</a><a href=/b>a</a>`), "/a": html(`<a href=/c>a</a>`), "/b": html(""), "/c": html(""),
		"/crash": html("CRASH"), "/hang": html("HANG"),
	}))
	got := runCrawl(tab, origin, nil)
	for path, word := range map[string]string{"/crash": "crashed", "/hang": "hung"} {
		if page := got.page(origin + path); page.Verdict != crawl.Unchecked || !strings.Contains(page.Reason, word) {
			t.Errorf("%s: %+v", path, page)
		}
	}
	if body := harness.Eval[string](tab, `return new TextDecoder().decode(await c.body(args[0]))`, origin+"/crash"); body != "CRASH" || got.Summary.Verdicts[crawl.OK] != 4 {
		t.Errorf("body %q, %+v", body, got.Summary)
	}
}

func TestTheEngineCrashes(t *testing.T) {
	// The engine panics when it cannot post a message.
	tab := sabotaged(t, `if (self.name === "engine") new BroadcastChannel("sabotage").onmessage = () => {
		const post = postMessage;
		self.postMessage = () => { self.postMessage = post; throw new Error("as scripted") };
	}`, nil)
	site, size := slowSite()
	origin := harness.Serve(t, site)
	startSlowly(tab, origin, nil)
	if message := harness.Eval[string](tab, `new BroadcastChannel("sabotage").postMessage(1); return c.done.catch((e) => e.message)`); !strings.Contains(message, "engine worker crashed: panic") {
		t.Fatalf("done gave %q", message)
	}
	announced := harness.Eval[[]string](tab, `return seen`)
	expectPaused(t, harness.Eval[crawl.Summary](tab, `return until(() => c.summary.state !== "running" && c.summary)`), crawl.Interrupted)
	harness.Eval[outcome](tab, resumeFast).expectWhole(t, size)
	expectOnce(t, site, origin, announced)
}

func TestIndexedDBKeepsTheStoreContract(t *testing.T) {
	program := filepath.Join(t.TempDir(), "contract.wasm")
	build := exec.Command("go", "build", "-trimpath", "-o", program, "./contract")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	tab := sabotaged(t, "", routes{"/contract.wasm": func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, program) }})
	breaches := harness.Eval[string](tab, `
		const worker = new Worker("dist/worker.js");
		worker.postMessage({ module: await WebAssembly.compileStreaming(fetch("contract.wasm")), args: [] });
		return new Promise((resolve) => { worker.onmessage = ({ data }) => resolve(data.error ?? JSON.parse(data.json)) })`)
	if breaches != "<nil>" {
		t.Fatal(breaches)
	}
}

func TestEachLimitRefusesOneURLAlone(t *testing.T) {
	stream := func(kind string, declared, size int, pause time.Duration) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", kind)
			if declared > 0 {
				w.Header().Set("Content-Length", fmt.Sprint(declared))
			}
			piece := strings.Repeat("x", min(size, 1<<20))
			for sent := 0; (sent < size || pause > 0) && r.Context().Err() == nil; sent += len(piece) {
				_, _ = io.WriteString(w, piece)
				_ = http.NewResponseController(w).Flush()
				time.Sleep(pause)
			}
		}
	}
	tab := openApp(t)
	origin := harness.Serve(t, sites.CORS(routes{
		"/":     html(`<a href=/film>a</a><a href=/huge>a</a><a href=/zip>a</a><a href=/long>a</a><a href=/cut>a</a>`),
		"/film": stream("video/mp4", 5<<30, 1, time.Second), "/huge": stream("text/html", 0, 65<<20, 0), "/zip": stream("application/zip", 0, 9<<20, 0),
		"/long": html(strings.Repeat(" ", 5<<20) + `<a href=/end>a</a>`), "/end": html(""),
		"/cut": stream("text/html", 100, 50, 0), "/trickle": stream("text/html", 0, 1, 20*time.Millisecond),
	}))
	for transport, failed := range map[string]string{"direct": "unchecked", "relay": "broken"} {
		got := runCrawl(tab, origin, object{"transport": transport, "retries": 0})
		if size := harness.Eval[int](tab, `return (await c.body(args[0])).length`, origin+"/zip"); size != 9<<20 {
			t.Errorf("%s: stored %d bytes of the large file", transport, size)
		}
		got.Pages = append(got.Pages, runCrawl(tab, origin+"/trickle", object{"transport": transport, "retries": 0, "timeout": 300, "robots": false}).Pages...)
		for path, want := range map[string]string{
			"/film": "ok too-large", "/huge": "unchecked too-large", "/end": "ok ", "/cut": failed + " cut", "/trickle": failed + " timeout",
		} {
			if page := got.page(origin + path); fmt.Sprint(page.Verdict, " ", page.Cause) != want {
				t.Errorf("%s: %s is %+v, want %s", transport, path, page, want)
			}
		}
	}
}
