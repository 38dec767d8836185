package export

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"spinneret/tests/harness"
)

// bulky serves 24 MB of images, and a page that does not answer until the test ends.
func bulky(t *testing.T) string {
	s, home := site{}, "<a href=/slow></a>"
	for i := range 24 {
		s["/"+strconv.Itoa(i)] = file{"image/png", strings.Repeat("x", 1<<20)}
		home += "<img src=" + strconv.Itoa(i) + ">"
	}
	s["/"] = page(home)
	return harness.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			select {
			case <-t.Context().Done():
			case <-r.Context().Done():
			}
		}
		s.ServeHTTP(w, r)
	}))
}

// countWorkers makes `working()` the number of export workers that are alive.
const countWorkers = `
	const alive = new Set();
	window.working = () => alive.size;
	window.Worker = class extends Worker {
		constructor(url, options) { super(url, options); if (options.name === "export") alive.add(this); }
		terminate() { alive.delete(this); super.terminate(); }
	};`

func TestStreamsOfARunningCrawl(t *testing.T) {
	tab := openApp(t)
	tab.Run(countWorkers+`
		window.c = (await api()).crawl(args[0], { timeout: 600000 });
		await until(() => c.summary?.pages === 25)`, bulky(t))
	for name, c := range map[string][2]string{
		"progress ends at the total": {"true 25 running", `
			let last;
			const zip = await new Response(await c.export("zip", { onProgress: (p) => (last = p) })).bytes();
			const files = zip.at(-12);
			return [last.done === last.total, files, c.summary.state].join(" ")`},
		"an unread stream waits": {"true", `
			let last = { done: 0, total: 1 };
			const reader = (await c.export("zip", { onProgress: (p) => (last = p) })).getReader();
			await reader.read();
			await new Response(await c.export("zip")).blob(); // Time enough for the first to have finished.
			await reader.cancel();
			return String(last.done < last.total / 2)`},
		"an abort fails the stream": {"enough", `
			const stop = new AbortController(), reader = (await c.export("warc", { signal: stop.signal })).getReader();
			await reader.read();
			stop.abort("enough");
			try { while (!(await reader.read()).done); } catch (reason) { return reason; }`},
		"an abort while the worker starts": {"early", `
			const stop = new AbortController(), stream = c.export("csv", { signal: stop.signal });
			await null;
			await null;
			stop.abort("early");
			return stream.catch((reason) => reason)`},
		"a bad format": {`got "pdf"`, `return c.export("pdf").catch((e) => e.message)`},
		"a bad option": {`"tabel"`, `return c.export("csv", { tabel: "links" }).catch((e) => e.message)`},
	} {
		if got := harness.Eval[string](tab, c[1]); !strings.Contains(got, c[0]) {
			t.Errorf("%s: got %q, want %q", name, got, c[0])
		}
		tab.Run(`await until(() => working() === 0)`)
	}

	// A cancelled import leaves nothing, although it has committed batches by then.
	if got := harness.Eval[string](tab, `
		const { importWARC, list } = await api(), stop = new AbortController();
		const whole = await new Response(await c.export("warc")).blob();
		const stalled = Object.assign(new Blob([whole]), {
			slice: (from, to) => (from < 12e6 ? whole.slice(from, to) : { arrayBuffer: () => new Promise(() => {}) }),
		});
		const imported = importWARC(stalled, { signal: stop.signal }).catch((reason) => reason);
		await until(async () => (await list()).length === 2);
		stop.abort("enough");
		return [await imported, (await list()).length].join(" ")`); got != "enough 1" {
		t.Errorf("a cancelled import gave %q", got)
	}
}

func TestButtonCancelsAndShowsFailure(t *testing.T) {
	tab := openApp(t)
	crawl(tab, harness.Serve(t, site{"/": page("<title>Home</title>")}), nil)
	// The export is held at its first read, or fails there.
	tab.Run(`
		const { postMessage } = Worker.prototype;
		Worker.prototype.postMessage = function (message, ...rest) {
			if (message.method !== "read") postMessage.call(this, message, ...rest);
			else if (window.failing) this.onmessage({ data: { id: message.id, error: "the disk fell over" } });
			else window.held = true;
		}`)
	showPanel(tab)
	tab.Click("Download ZIP")
	tab.Run(`await until(() => window.held)`)
	tab.CheckAccessible()
	tab.Click("Pages")
	tab.Run(`await until(() => !document.querySelector(".export-card"))`)
	tab.Click("Export")
	tab.Click("Cancel export")
	tab.WaitText("Cancelled.")
	tab.Run(`window.failing = true`)
	tab.Click("Download ZIP")
	tab.WaitText("the disk fell over")
}
