package main

import (
	"fmt"
	"slices"

	"spinneret/tests/harness"
)

// benchTraces times the event-loop lab on traces of 10,000 steps and of ten
// times that, and on programs that never end.
func benchTraces(t harness.T) {
	page := harness.Launch(t).Open(harness.Static(t))
	type result struct {
		Ms    float64
		Steps int
		End   string
	}
	record := func(model, code string) result {
		return harness.Eval[result](page, `
			await new Promise((rested) => setTimeout(rested, 200));
			const start = performance.now();
			const { steps, end } = await (await api()).runLoop(args[1], { model: args[0] });
			return { ms: performance.now() - start, steps: steps.length, end };`, model, code)
	}
	show := func(name string, r result) {
		fmt.Printf("  %-36s %7d steps %6.0f ms  %s\n", name, r.Steps, r.Ms, r.End)
	}
	median := func(model, code string) result {
		runs := []result{record(model, code), record(model, code), record(model, code)}
		slices.SortFunc(runs, func(a, b result) int { return int(a.Ms - b.Ms) })
		return runs[1]
	}

	fmt.Println("Event-loop lab (median of 3, but for the first run and the endless ones)")
	show("first run, with loading", record("node", "console.log(1)"))
	for _, steps := range []int{10_000, 100_000} {
		for _, p := range []struct {
			name, model, code string
			stepsEach         int
		}{
			{"statements", "browser", "let sum = 0; for (let i = 0; i < %d; i++) sum += i;", 2},
			{"awaits that print", "node", "(async () => { for (let i = 0; i < %d; i++) console.log(await i); })();", 4},
			{"a chain of timers", "browser", "let n = %d; (function next() { if (--n) setTimeout(next, 10); })();", 6},
			{"a chain of immediates", "node", "let n = %d; (function next() { if (--n) setImmediate(next); })();", 4},
		} {
			show(p.name, median(p.model, fmt.Sprintf(p.code, steps/p.stepsEach)))
		}
	}
	show("an endless loop", record("browser", "for (;;) {}"))
	show("an endless regular expression", record("browser", `/(a+)+$/.test("a".repeat(60) + "!")`))
}
