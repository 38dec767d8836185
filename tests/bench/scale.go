package main

import (
	"fmt"
	"time"

	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

// benchScale crawls 10,000 and 100,000 pages of 20 links each.
func benchScale(t harness.T) {
	var rates []float64
	var answers [][]timing
	for _, pages := range []int{10_000, 100_000} {
		harness.Within(t, func(t harness.T) {
			site := sites.Generated{Pages: pages, Links: 20, Words: 600}
			origin := harness.Serve(t, site)
			browser, tab := freshTab(t)
			peak := watchMemory(browser)
			ms := timeCrawl(tab, origin, nil)
			if found := harness.Eval[int](tab, `return c.summary.verdicts.ok`); found != pages {
				t.Fatalf("found %d of %d pages", found, pages)
			}
			rates = append(rates, float64(pages)/ms*1000)
			fmt.Printf("%d pages: %.0f ms, %.0f a second; largest process %d MB\n", pages, ms, rates[len(rates)-1], peak().largest>>20)

			timeCrawl(tab, origin, map[string]any{"maxPages": pages - 100, "cache": "off"})
			ids := harness.Eval[[]string](tab, `return (await (await api()).list()).map(({ id }) => id)`)
			url := harness.Eval[string](tab, `return location.href`)
			tab.Close()
			browser.Settle()
			tab = browser.Open(url)
			tab.Patience = 20 * time.Minute
			fmt.Printf("  from loading the page to the first new page of a resume: %.0f ms\n", harness.Eval[float64](tab, `
				const c = await (await api()).open(args[0]), done = c.resume();
				const first = await new Promise((resolve) => c.once("page", () => resolve(performance.now())));
				await done;
				return first`, ids[0]))
			peak = watchMemory(browser)
			answers = append(answers, benchWorkbench(tab, ids[1], ids[0]))
			fmt.Printf("  largest process while answering, with two crawls open: %d MB\n", peak().largest>>20)
		})
	}
	fmt.Printf("the larger crawl ran at %.0f%% of the smaller one's rate\n", 100*rates[1]/rates[0])
	printTimings("10,000 and 100,000 pages", answers)
}

// benchExportTimes times each export at a usual size and at ten times that.
func benchExportTimes(t harness.T) {
	var columns [][]timing
	for _, pages := range []int{1000, 10_000} {
		harness.Within(t, func(t harness.T) {
			_, tab := freshTab(t)
			timeCrawl(tab, harness.Serve(t, sites.Generated{Pages: pages, Links: 20, Words: 600}), nil)
			columns = append(columns, benchExports(tab, harness.Eval[string](tab, `return c.id`)))
		})
	}
	printTimings("1,000 and 10,000 pages", columns)
}

func printTimings(title string, columns [][]timing) {
	fmt.Println(title)
	for i, small := range columns[0] {
		fmt.Printf("  %-34s %7.0f ms %7.0f ms\n", small.name, small.ms, columns[1][i].ms)
	}
}
