package main

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"spinneret/core/crawl"
	"spinneret/tests/harness"
)

// benchRaces times the pattern lab's races, and checks its predictions against real crawls.
func benchRaces(t harness.T) {
	page := harness.Launch(t).Open(harness.Start(t).URL + "#/patterns")
	page.Patience = 5 * time.Minute
	page.Text(".lab-figures")
	timeRaces(page)
	checkPredictions(t, page)
}

func timeRaces(page *harness.Page) {
	fmt.Println("| Race of all six patterns | Until drawn, median of 3 | Target |\n|---|---|---|")
	for _, size := range []struct {
		pages  int
		target string
	}{{1000, "under 2 s"}, {10_000, ""}} {
		var times []float64
		for seed := range 3 {
			times = append(times, showRace(page, fmt.Sprintf("concurrency=8&pages=%d&seed=%d", size.pages, seed)).Ms)
		}
		slices.Sort(times)
		fmt.Printf("| %d pages | %.2f s | %s |\n", size.pages, times[1]/1000, size.target)
	}
}

func checkPredictions(t harness.T, page *harness.Page) {
	start := harness.Serve(t, http.HandlerFunc(serveSlowTree)) + "/0"
	run := func(pattern string, concurrency int) crawl.Summary {
		page.Run(`location.hash = "#/patterns/break"`) // A view that is at rest.
		return harness.Eval[crawl.Summary](page,
			`return (await api()).crawl(args[0], { pattern: args[1], concurrency: args[2], cache: "off" }).done`, start, pattern, concurrency)
	}
	recorded := run("queue", 8)
	fmt.Printf("\n| Replay of %d pages of 100-300 ms, recorded at concurrency 8 | Predicted | Real | Error (target 15%%) |\n|---|---|---|---|\n", recorded.Pages)
	for _, c := range []struct {
		pattern, row string
		concurrency  int
	}{{"queue", "Queue", 4}, {"queue", "Queue", 32}, {"csp", "CSP", 16}, {"actor", "Actors", 16}, {"limited", "Limited", 2}, {"parallel", "Parallel", 8}} {
		predicted := showRace(page, fmt.Sprintf("crawl=%s&concurrency=%d", recorded.ID, c.concurrency)).Predicted[c.row]
		actual := run(c.pattern, c.concurrency).Elapsed
		fmt.Printf("| %s, concurrency %d | %.2f s | %.2f s | %+.1f%% |\n", c.pattern, c.concurrency, predicted/1000, actual/1000, (predicted/actual-1)*100)
	}
}

type shownRace struct {
	Ms        float64            // From changing the address to the frame with the results.
	Predicted map[string]float64 // Ms, by the lane's name.
}

func showRace(page *harness.Page, query string) shownRace {
	return harness.Eval[shownRace](page, `
		const began = performance.now();
		const busy = new Promise((resolve) => new MutationObserver((_, observer) => {
			if (document.querySelector(".lab-results[aria-busy=true]")) resolve(observer.disconnect());
		}).observe(document.body, { subtree: true, childList: true, attributes: true }));
		location.hash = "#/patterns?" + args[0];
		await busy;
		const times = await until(() => document.querySelector("[aria-busy=false] .lab-figures")?.querySelectorAll("data"));
		await new Promise(requestAnimationFrame);
		const predicted = [...times].map((time) => [time.closest("tr").cells[0].innerText, Number(time.value)]);
		return { ms: performance.now() - began, predicted: Object.fromEntries(predicted) }`, query)
}

// serveSlowTree is a site of 100 small pages, each with six links and a latency of its own.
func serveSlowTree(w http.ResponseWriter, r *http.Request) {
	const pages, fan = 100, 6
	page, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	time.Sleep(time.Duration(100+page*73%200) * time.Millisecond)
	w.Header().Set("Content-Type", "text/html")
	for link := page*fan + 1; link <= (page+1)*fan && link < pages; link++ {
		fmt.Fprintf(w, `<a href="/%d">Next</a>`, link)
	}
}
