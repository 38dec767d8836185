package workbench

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

func TestQuestionsThroughTheAPI(t *testing.T) {
	tab, site := openApp(t), serve(t, shop())
	tab.Run(`window.c = (await api()).crawl(args[0]); await c.pages(); await c.done`, site.URL)
	for script, want := range map[string]string{
		`(await c.pages()).length`: "6",
		`(await c.pages({ sort: "url", descending: true, offset: 1, limit: 2 })).map((p) => p.url)`: "[/items/thread /items/silk]",
		`(await c.table({ verdict: "ok", limit: 0 }))`:                                              "map[rows:[] total:4]",
		`(await c.problems()).map((p) => [p.kind, p.url, p.sources.map((s) => s.text)])`:            "[[broken /gone [Size guide]] [missing-anchor /about#team [Our team]] [missing-title /about []]]",
		`new TextDecoder().decode(await c.body("/old"))`:                                            "<h1>About</h1>",
		`(await c.overview()).statuses.map((b) => b.count)`:                                         "[4 1 1]",
		`(await c.search("THREAD", { limit: 1 })).total`:                                            "2",
		`(await c.siteMap()).nodes.length`:                                                          "6",
		`(await new Response(await c.export("sitemap")).text()).includes("/items/silk")`:            "true",
		`c.body("/gone")`:           "no body is stored for /gone. The server answered with status 404.",
		`c.pages({ limit: -1 })`:    "limit: expected at least 0, got -1",
		`c.pages({ verdit: "ok" })`: `bad argument: query: json: unknown field "verdit"`,
		`c.extract()`:               "extract: expected an object of selectors",
		`c.compare("none")`:         "crawl none: no such stored crawl",
		`c.search("silk", {}, { signal: AbortSignal.abort(new Error("enough")) })`: "enough",
	} {
		got := harness.Eval[any](tab, `try { return JSON.parse(JSON.stringify(await (`+script+`)).replaceAll(args[0], "")) }
			catch (error) { return error.message.replaceAll(args[0], "") }`, site.URL)
		expect(t, got, want)
	}
}

func TestARunningCrawlIsShownAndTakesFields(t *testing.T) {
	tab, gate := openApp(t), make(chan struct{})
	open := sync.OnceFunc(func() { close(gate) })
	defer open()
	site := sites.Record(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/30.html") {
			<-gate
		}
		sites.Generated{Pages: 31, Links: 2}.ServeHTTP(w, r)
	}))
	tab.Run(`window.c = (await api()).crawl(args[0]); await c.pages(); location.hash = "#/crawl/" + c.id`, harness.Serve(t, site))
	expectTexts(tab, ".wb-total", "30 pages")
	expect(t, harness.Eval[any](tab, `
		const refused = await c.extract({ bad: "[" }).catch(() => c.summary.state), progress = [];
		await c.extract({ heading: "h1" }, { onProgress: (p) => progress.push(p) });
		return [refused, progress.at(-1), c.runningHere]`), "[running map[done:30 total:30] true]")
	open()
	expect(t, harness.Eval[any](tab, `const { state } = await c.done;
		return [state, (await c.pages()).filter((p) => p.data.heading[0] === p.title).length]`), "[done 31]")
	expectTexts(tab, ".wb-total", "31 pages")
	expect(t, len(site.Times()["/"]), "1")
}
