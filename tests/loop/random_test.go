package loop

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"spinneret/tests/harness"
)

// A writer makes a random program whose order is certain in a real host, as
// long as GAP ms is enough for all that one timer sets off.
type writer struct {
	*rand.Rand
	node  bool
	names int
	slots []int // Multiples of GAP at which no timer is due yet.
}

// An era says where code will run: after the timer of this slot, at this depth.
type era struct{ slot, depth int }

var sharedForms = []string{
	"Promise.resolve().then(() => { BODY });",
	"Promise.resolve().then(() => { BODY return VALUE; }).then(() => { BODY });",
	"Promise.reject(1).then(() => {}).catch(() => { BODY }).finally(() => VALUE).then(() => { BODY });",
	"new Promise((resolve) => { BODY resolve(VALUE); }).then(() => { BODY });",
	"queueMicrotask(() => { BODY });",
	"(async () => { BODY await VALUE; BODY })();",
	"(async () => { await VALUE; return VALUE; })().then(() => { BODY });",
	"(async () => { try { await Promise.reject(1); } catch { BODY } finally { await VALUE; BODY } })();",
	"Promise.resolve({ then(resolve) { BODY resolve(VALUE); } }).then(() => { BODY });",
	"Promise.COMBINE([VALUE, VALUE]).then(() => { BODY });",
	"(async () => { for await (const _ of (async function* () { BODY yield VALUE; BODY return VALUE; })()) { BODY } BODY })();",
	"(async () => { for await (const _ of [VALUE, VALUE]) { BODY break; } BODY })();",
	"(async function* () { yield* (async function* () { yield VALUE; })(); })().next().then(() => { BODY });",
	"for (const _ of (function* () { BODY yield; BODY })()) { BODY }",
}

var values = []string{
	"1", "Promise.resolve(1)", "Promise.resolve().then(() => 1)", "({ then(resolve) { resolve(1); } })", "(async () => { await 0; })()",
}

func (w *writer) pick(from ...string) string { return from[w.IntN(len(from))] }

func (w *writer) body(e era, statements int) string {
	w.names++
	code := fmt.Sprintf("console.log('%d');\n", w.names)
	for range statements {
		code += w.statement(era{e.slot, e.depth + 1}) + "\n"
	}
	return code
}

func (w *writer) statement(e era) string {
	form := w.pick(sharedForms...)
	switch roll := w.IntN(10); {
	case roll < 3 && w.node:
		form = w.pick("process.nextTick(() => { BODY });", "setImmediate(() => { BODY });", "new Promise(setImmediate).then(() => { BODY });")
	case roll < 2:
		form = w.pick("setTimeout(() => { BODY }, 0);", "new Promise((r) => setTimeout(r)).then(() => { BODY });")
	case roll == 3 && len(w.slots) > 0 && w.slots[0] > e.slot:
		form = fmt.Sprintf("setTimeout(() => { BODY }, %d * GAP);", w.slots[0]-e.slot)
		e.slot, w.slots = w.slots[0], w.slots[1:]
	}
	form = strings.Replace(form, "COMBINE", w.pick("all", "race", "any", "allSettled"), 1)
	for strings.Contains(form, "VALUE") {
		form = strings.Replace(form, "VALUE", w.pick(values...), 1)
	}
	parts := strings.Split(form, "BODY")
	code := parts[0]
	for _, part := range parts[1:] {
		code += w.body(e, w.IntN(max(1, 4-e.depth))) + part
	}
	return code
}

func randomProgram(seed int, model string) string {
	w := writer{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), node: model == "node", slots: []int{1, 2, 3}}
	w.Shuffle(len(w.slots), func(i, j int) { w.slots[i], w.slots[j] = w.slots[j], w.slots[i] })
	return w.body(era{}, 3+w.IntN(3))
}

// The real hosts run a batch of programs one after another, each from a task of its own.
const (
	nodeBatch = `const programs = %s, outputs = [];
		process.on("beforeExit", () => {
			if (outputs.length === programs.length) return process.stdout.write(JSON.stringify(outputs), () => process.exit());
			const lines = [], run = new Function("console", programs[outputs.length]);
			outputs.push(lines);
			setImmediate(run, { log: (line) => lines.push(line) });
		});`
	chromiumBatch = `const outputs = [];
		for (const code of args[0]) await new Promise((done) => {
			const lines = [], { port1, port2 } = new MessageChannel();
			let open = 0;
			const idle = () => open || done();
			const counted = (callback, delay) => (open++, setTimeout(() => (open--, port2.postMessage(0), callback()), delay));
			outputs.push(lines);
			port1.onmessage = () => {
				port1.onmessage = idle;
				port2.postMessage(0);
				new Function("console", "setTimeout", code)({ log: (line) => lines.push(line) }, counted);
			};
			port2.postMessage(0);
		});
		return outputs;`
)

// LOOP_PROGRAMS=1000 asks for more.
func TestRandomProgramsAgreeWithRealHosts(t *testing.T) {
	count := 100
	if asked := os.Getenv("LOOP_PROGRAMS"); asked != "" {
		var err error
		if count, err = strconv.Atoi(asked); err != nil || count < 1 {
			t.Fatalf("LOOP_PROGRAMS is %q, and should be a count", asked)
		}
	}
	for _, model := range []string{"node", "browser"} {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			page := harness.Launch(t).Open(harness.Static(t) + "package.json") // Its own: a tab behind another has slow timers.
			seeds := make([]int, count)
			for i := range seeds {
				seeds[i] = i + 1
			}
			for batch := range slices.Chunk(seeds, 50) {
				compareBatch(t, page, model, batch)
			}
		})
	}
}

func compareBatch(t *testing.T, page *harness.Page, model string, seeds []int) {
	withGap := func(gap int) (programs []string) {
		for _, seed := range seeds {
			programs = append(programs, fmt.Sprintf("const GAP = %d;\n%s", gap, randomProgram(seed, model)))
		}
		return programs
	}
	lab := map[int][]string{}
	for i, output := range harness.Eval[[][]string](page, `
		const { runLoop } = await api();
		return Promise.all(args[0].map(async (code) => (await runLoop(code, { model: args[1] })).output))`, withGap(100), model) {
		lab[seeds[i]] = output
	}
	// Those that differ are run again with their timers further apart, in case the host was stalled.
	var real [][]string
	for gap := 5; gap <= 320 && len(seeds) > 0; gap *= 4 {
		real = runBatch(t, page, model, withGap(gap))
		var differing []int
		for i, seed := range seeds {
			if !slices.Equal(lab[seed], real[i]) {
				real[len(differing)], differing = real[i], append(differing, seed)
			}
		}
		seeds = differing
	}
	for i, seed := range seeds {
		t.Errorf("seed %d: the lab prints\n%v\nand the host\n%v\nfor\n%s", seed, lab[seed], real[i], randomProgram(seed, model))
	}
}

func runBatch(t *testing.T, page *harness.Page, model string, programs []string) (outputs [][]string) {
	if model == "browser" {
		return harness.Eval[[][]string](page, chromiumBatch, programs)
	}
	list, _ := json.Marshal(programs)
	if err := json.Unmarshal([]byte(runNode(t, program{Code: fmt.Sprintf(nodeBatch, list)}).Text), &outputs); err != nil {
		t.Fatalf("Node's batch failed: %v", err)
	}
	return outputs
}
