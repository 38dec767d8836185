package patterns_test

import (
	"bytes"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"spinneret/core/crawl"
	"spinneret/core/race"
	"spinneret/tests/harness"
)

// The columns of the table of results.
const (
	took = iota
	peak
	pages
	requests
	duplicates
	failed
)

const readFigures = `
	const figures = () => Object.fromEntries([...document.querySelectorAll("[aria-busy=false] .lab-figures tbody tr, .lab > * > .lab-figures tbody tr")]
		.map((row) => [row.cells[0].innerText, [...row.cells].slice(1).map((cell) => cell.innerText)]));`

func figures(page *harness.Page) map[string][]string {
	return harness.Eval[map[string][]string](page, readFigures+`return until(() => Object.keys(figures()).length && figures())`)
}

func waitFigure(page *harness.Page, name string, column int, want string) {
	page.Run(readFigures+`await until(() => figures()[args[0]]?.[args[1]] === args[2])`, name, column, want)
}

func TestARace(t *testing.T) {
	page := harness.Launch(t).Open(harness.Static(t) + "#/patterns")
	table := figures(page)
	for name, want := range map[string]string{"Sequential": "1", "Queue": "4", "CSP": "4", "Actors": "4"} {
		if row := table[name]; row[peak] != want || row[requests] != "40" || row[duplicates] != "0" {
			t.Errorf("%s: %v", name, row)
		}
	}
	page.WaitText("func Queue(")
	page.CheckAccessible()

	page.Click("Restart")
	page.WaitText("1 fetching · 0 parsing · 0 done")
	page.Click("Step forward")
	page.WaitText("0 fetching · 1 parsing · 0 done")
	page.Click("Step forward")
	page.WaitText("4 fetching · 0 parsing · 1 done")
	page.Fill("Speed", "16")
	page.Click("Play")
	page.WaitText(table["Sequential"][took] + " of " + table["Sequential"][took])

	page.Fill("Concurrency", "2")
	waitFigure(page, "Queue", peak, "2")
	page.Click("Parallel")
	page.Run(`await until(() => document.querySelectorAll(".lab-lane").length === 5)`)
	page.Click("Named callbacks")
	page.WaitText("function enqueue(url)")
	page.Fill("Time", "500000")
	page.Run(`await until(() => location.hash.includes("at=500000"))`)
	before := figures(page)

	address := harness.Eval[string](page, `return location.href`)
	page.Go("about:blank")
	page.Go(address)
	page.WaitText("500 ms of")
	page.WaitText("function enqueue(url)")
	if after := figures(page); !reflect.DeepEqual(before, after) {
		t.Errorf("%v became %v on reloading", before, after)
	}
}

func TestEachFaultStrikesBesideItsFix(t *testing.T) {
	page := harness.Launch(t).Open(harness.Static(t) + "#/patterns/break")
	for name, want := range map[string]struct{ finding, bug, pages string }{
		"No seen-set":             {"Duplicate downloads: ", "most have been visited", "24"},
		"Slot held while waiting": {"Holding every slot", "they need a slot too", "40"},
		"Slot not freed on error": {"kept 4 of 4 slots", "the slot is never freed", "40"},
		"First path wins":         {"Never fetched: /", "may be the shorter", "80"},
	} {
		page.Click(name)
		page.WaitText(want.finding)
		page.WaitText("// FIX")
		if marked := page.Text(".code-marked.bad"); !strings.Contains(marked, want.bug) {
			t.Errorf("%s: the marked line is %q", name, marked)
		}
		table := figures(page)
		broken, fixed := table["Broken"], table["Fixed"]
		if fixed[took] == "never" || fixed[pages] != want.pages || fixed[duplicates] != "0" || broken[took] != "never" && broken[pages] == want.pages {
			t.Errorf("%s: %v", name, table)
		}
		moment := strings.TrimPrefix(page.Text(".lab-finding button"), "Go to the fault at ")
		page.Click("Go to the fault")
		page.WaitText(moment + " of ")
		if strings.Contains(name, "held") {
			page.CheckAccessible()
			page.Fill("Concurrency", "64")
			page.WaitText("the bug stays hidden")
		}
	}
}

func TestOnlyParsingWithoutYieldingDrawsNoFrame(t *testing.T) {
	page := harness.Launch(t).Open(harness.Static(t) + "#/patterns/threads")
	page.Click("Run all four")
	trials := harness.Eval[[][]string](page, `
		const read = () => [...document.querySelectorAll(".lab-trial")].map((trial) => [...trial.querySelectorAll("dd")].map((dd) => dd.innerText));
		return until(() => !read().flat().includes("–") && read())`)
	if len(trials) != 4 {
		t.Fatal(trials)
	}
	for i, trial := range trials {
		if frames, links := trial[2], trial[3]; (frames == "0") != (i == 0) || links != "160,000" {
			t.Errorf("way %d drew %s frames and found %s links", i, frames, links)
		}
	}
	page.CheckAccessible()
}

func TestWasmAndNativeTraceAlike(t *testing.T) {
	page := harness.Launch(t).Open(harness.Static(t))
	page.Run(`
		window.worker = new Worker("dist/worker.js");
		window.reply = () => new Promise((resolve) => worker.onmessage = ({ data }) => resolve(data));
		worker.postMessage({ module: await WebAssembly.compileStreaming(fetch("dist/patterns.wasm")), args: [] });
		await reply();`)
	setup := race.Setup{Seed: 7, Pages: 400, Latency: 20, Jitter: 10, Parse: 10, Concurrency: 7, Depth: 4, Failure: 10}
	site, _ := race.Generate(setup)
	for _, entrant := range []race.Entrant{
		{Pattern: crawl.Sequential}, {Pattern: crawl.Parallel}, {Pattern: crawl.Limited}, {Pattern: crawl.Queue}, {Pattern: crawl.CSP}, {Pattern: crawl.Actor},
		{Fault: race.NoSeenSet}, {Fault: race.HeldSlot}, {Fault: race.LeakedSlot}, {Fault: race.FirstPath},
	} {
		request := race.Request{Setup: setup, Entrant: entrant}
		inWasm := harness.Eval[race.Lane](page, `
			worker.postMessage({ id: 1, method: "lane", json: JSON.stringify(args[0]) });
			return JSON.parse((await reply()).json)`, request)
		synctest.Test(t, func(t *testing.T) {
			native, err := race.Run(t.Context(), func(context.Context) error { synctest.Wait(); return nil }, site, request)
			if err != nil || !reflect.DeepEqual(native, inWasm) {
				t.Errorf("%+v: %v; %d µs natively and %d µs in wasm", entrant, err, native.Time, inWasm.Time)
			}
		})
	}
}

func TestTheLabAndTheHelpersLoadOnlyWhenUsed(t *testing.T) {
	var (
		mu    sync.Mutex
		paths []string
	)
	files := http.FileServer(http.Dir(filepath.Join(harness.Root(), "www")))
	page := harness.Launch(t).Open(harness.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		paths = append(paths, r.URL.Path)
		mu.Unlock()
		files.ServeHTTP(w, r)
	})) + "/")
	check := func(when string, want ...string) {
		t.Helper()
		mu.Lock()
		asked := slices.Clone(paths)
		mu.Unlock()
		var loaded []string
		for _, path := range slices.Compact(slices.Sorted(slices.Values(asked))) {
			text, _ := os.ReadFile(filepath.Join(harness.Root(), "www", path))
			if name := filepath.Base(path); name == "patterns.wasm" || name == "flow.wasm" {
				loaded = append(loaded, name)
			} else if bytes.Contains(text, []byte("six ways to schedule")) || bytes.Contains(text, []byte("func Sequential(")) {
				loaded = append(loaded, "the lab's code")
			}
		}
		if slices.Sort(loaded); !slices.Equal(loaded, want) {
			t.Errorf("%s the page has loaded %q, want %q", when, loaded, want)
		}
	}

	page.Run(`await (await api()).list()`)
	check("at first")
	page.Run(`await (await api()).series([])`)
	check("after using a helper", "flow.wasm")
	page.Click("Patterns")
	figures(page)
	check("in the lab", "flow.wasm", "patterns.wasm", "the lab's code")
}
