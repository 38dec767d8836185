package main

import (
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

// benchLoad measures a first visit: the bytes sent, and the time until a crawl can start.
func benchLoad(t harness.T) {
	var times []float64
	var sent atomic.Int64
	for range 5 {
		harness.Within(t, func(t harness.T) {
			app, browser := countingProxy(t, harness.Start(t).URL, &sent), harness.Launch(t)
			tab := browser.Open("about:blank")
			tab.Command("Page.addScriptToEvaluateOnNewDocument", map[string]any{"source": `
				new MutationObserver(() => { if (document.forms[0]) window.ready ??= performance.now() }).observe(document, { subtree: true, childList: true })`})
			browser.Settle()
			sent.Store(0)
			tab.Go(app)
			times = append(times, harness.Eval[float64](tab, `return until(() => window.ready)`))
		})
	}
	fmt.Printf("ready after %.0f ms, with %d bytes sent\n", median(times), sent.Load())
}

// countingProxy adds up the bodies that a server sends. The page's own timings leave out what its workers load.
func countingProxy(t harness.T, server string, sent *atomic.Int64) string {
	target, _ := url.Parse(server) // The server has just printed it.
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(response *http.Response) error {
		sent.Add(max(response.ContentLength, 0))
		return nil
	}
	return harness.Serve(t, proxy)
}

// benchPage crawls from the page with each live view open, and watches for long tasks.
func benchPage(t harness.T) {
	large := site{"100,000 pages", "/", sites.Generated{Pages: 100_000, Links: 20, Words: 600}}
	for _, s := range append(benchSites()[:3], large) {
		for _, view := range []string{"Pages", "Map"} {
			harness.Within(t, func(t harness.T) {
				browser, tab := freshTab(t)
				tab.Fill("Start URL", harness.Serve(t, s.handler)+s.start)
				tab.Click("Options")
				tab.Fill("Requests at once", fmt.Sprint(concurrency))
				tab.Run(`window.long = []; new PerformanceObserver((list) => long.push(...list.getEntries().map((e) => Math.round(e.duration)))).observe({ type: "longtask" })`)
				peak := watchMemory(browser)
				tab.Click("Start crawl")
				tab.Click(view)
				tab.Run(`window.c = await (await api()).open(location.hash.split(/[/?]/)[2]); await c.done`)
				time.Sleep(time.Second)
				fmt.Printf("%-14s %-6s largest process %4d MB; %s\n", s.name, view, peak().largest>>20, harness.Eval[string](tab,
					"return `${c.summary.pages} pages in ${Math.round(c.summary.elapsed)} ms; tasks over 50 ms: ${long.join(', ') || 'none'}`"))
			})
		}
	}
}

// benchPause times pause() in the middle of a crawl that is going flat out.
func benchPause(t harness.T) {
	_, tab := freshTab(t)
	times := harness.Eval[[]float64](tab, `
		const c = (await api()).crawl(args[0], { concurrency: 32 }), times = [];
		for (let i = 1; i <= 9; i++) {
			await until(() => c.summary?.pages > 2000 * i);
			const began = performance.now();
			await c.pause();
			times.push(performance.now() - began);
			c.resume();
		}
		return times`, harness.Serve(t, sites.Generated{Pages: 50_000, Links: 20, Words: 1500}))
	fmt.Printf("pause() settles, with everything stored, after %.0f ms (at most %.0f)\n", median(times), slices.Max(times))
}
