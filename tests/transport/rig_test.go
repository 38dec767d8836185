// Package transport tests both transports in a real browser, below the spider.
package transport

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"spinneret/core/fetch"
	"spinneret/core/relay"
	"spinneret/tests/harness"
	"spinneret/www/serve/proxy"
	"spinneret/www/serve/upstream"
)

// A rig is a tab whose worker runs testdata/fetcher, under a path prefix.
type rig struct {
	page  *harness.Page
	home  string // The tab's origin. Outside the prefix, site answers there.
	relay atomic.Pointer[http.Handler]
	posts atomic.Int32
}

func newRelay() http.Handler { return proxy.New(upstream.NewClient(upstream.Config{})) }

func compile(t testing.TB) (program string) {
	program = filepath.Join(t.TempDir(), "fetcher.wasm")
	build := exec.Command("go", "build", "-trimpath", "-o", program, "./testdata/fetcher")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

func newRig(t testing.TB, browser *harness.Browser, program string, site, atRelay http.Handler) *rig {
	r := &rig{}
	r.setRelay(atRelay)
	r.home = harness.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		switch req.URL.Path {
		case "/app/":
			w.Header().Set("Set-Cookie", "ambient=1; Path=/")
			w.Header().Set("Content-Type", "text/html")
		case "/app/fetcher.wasm":
			http.ServeFile(w, req, program)
		case "/app/dist/worker.js":
			http.ServeFile(w, req, filepath.Join(harness.Root(), "www/dist/worker.js"))
		case "/app/" + relay.Path:
			r.posts.Add(1)
			(*r.relay.Load()).ServeHTTP(w, req)
		default:
			site.ServeHTTP(w, req)
		}
	}))
	r.page = browser.For(t).Open(r.home + "/app/")
	r.page.Run(`
		const worker = new Worker("dist/worker.js"), waiting = new Map();
		const answer = (key) => new Promise((resolve) => waiting.set(key, resolve));
		worker.onmessage = ({ data }) => waiting.get(data.id ?? data.event)(data);
		worker.postMessage({ module: await WebAssembly.compileStreaming(fetch("fetcher.wasm")), args: [] });
		await answer("ready");
		let id = 0;
		window.abort = () => worker.postMessage({ id });
		window.call = async (method, order) => {
			worker.postMessage({ id: ++id, method, json: JSON.stringify(order) });
			const { json, error } = await answer(id);
			return error ? { Error: error } : JSON.parse(json);
		};`)
	return r
}

func (r *rig) setRelay(handler http.Handler) { r.relay.Store(&handler) }

type order struct {
	Mode    string
	Request fetch.Request
	Times   int
}

type outcome struct {
	fetch.Response
	Body    string
	Size    int
	Hash    uint64 `json:",string"`
	Spooled bool
	Failure fetch.Failure
	Error   string
}

func (r *rig) call(method string, o order) outcome {
	return harness.Eval[outcome](r.page, `return call(...args)`, method, o)
}

func (r *rig) fetch(mode string, req fetch.Request) outcome {
	return r.call("one", order{Mode: mode, Request: req})
}

func get(url string) fetch.Request { return fetch.Request{URL: url, Private: true, MaxBody: 64 << 20} }
