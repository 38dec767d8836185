package loop

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"spinneret/tests/harness"
)

func TestEndlessProgramsEndOnABudget(t *testing.T) {
	page := openLab(t)
	for _, c := range []struct{ model, code, why string }{
		{"browser", "for (;;) try { while (true) {} } catch {} finally { continue; }", "stack never emptied"},
		{"node", "function f() { f(); } f();", "recursion"},
		{"browser", "for (;;) setTimeout(() => {}), Promise.resolve().then(() => {});", "Stopped"},
		{"browser", "(async () => { for (;;) await 0; })();", "microtasks"},
		{"node", "(function f() { process.nextTick(f); })();", "nextTick"},
		{"node", "setInterval(() => {}, 1000);", "never ends"},
		{"node", "for (;;) console.log('x'.repeat(1e6));", "printed more"},
		{"browser", "/(a+)+$/.test('a'.repeat(60) + '!');", "stuck in built-in code"},
		{"node", "require('net').createServer().listen(80);", "for ever"},
	} {
		p := program{Model: c.model, Code: "console.log('before');\n" + c.code}
		got := retryLab(page, p, func(got trace) bool { return strings.Contains(got.Error, c.why) })
		if got.End != "budget" || !strings.Contains(got.Error, c.why) {
			t.Errorf("%s ends %s: %q, want a budget that mentions %q", c.code, got.End, got.Error, c.why)
			continue
		}
		if got.Output[0] != "before" || got.Steps[1].Line != 1 || got.Steps[len(got.Steps)-1].Why != got.Error {
			t.Errorf("%s lost its trace so far", c.code)
		}
	}
	if got := runLab(page, program{Model: "node", Code: "console.log(1)"}); got.text() != "1" {
		t.Errorf("after the bad programs, a good one prints %q", got.Output)
	}
}

func TestErrorsNameTheirCauseAndLine(t *testing.T) {
	page := openLab(t)
	for _, c := range []struct {
		program
		want    string
		line    int
		started bool
	}{
		{program{Model: "node", Code: "1;\nlet x = ;"}, "SyntaxError: Unexpected token (line 2, column 9)", 2, false},
		{program{Model: "browser", Code: "await 1;\r\n\r\nfoo(;"}, "SyntaxError", 3, false},
		{program{Model: "node", Code: "function f() {\n  null.x;\n}\nsetTimeout(f);"}, "Uncaught TypeError", 2, true},
		{program{Model: "browser", Code: "\nPromise.reject(new Error('no'));\n1;"}, "Uncaught (in promise) Error: no", 2, true},
		{program{Model: "node", Code: "require('child_process');"}, "'child_process'. Available in the lab: assert,", 1, true},
		{program{Model: "node", Code: "\nimport http from 'node:http';"}, "fs/promises", 2, true},
		{program{Model: "node", Code: "import { watch } from 'fs';"}, "readFile", 1, true},
		{program{Model: "browser", Code: "import 'fs';"}, "no module is available", 1, true},
		{program{Model: "node", Code: strings.Repeat(";", 200_001)}, "at most 200000", 0, false},
	} {
		got := runLab(page, c.program)
		if got.End != "error" || !strings.Contains(got.Error, c.want) || got.Line != c.line || got.Length > 0 != c.started {
			t.Errorf("%.50q ends %s: %q on line %d after %d steps", c.Code, got.End, got.Error, got.Line, got.Length)
		}
	}
	refusal := harness.Eval[string](page, `return (await api()).runLoop("1", { model: "deno" }).catch((e) => e.message)`)
	if !strings.Contains(refusal, `model must be "browser" or "node"`) {
		t.Errorf("a bad model gives %q", refusal)
	}
}

func TestProgramsReachNeitherNetworkNorStorage(t *testing.T) {
	var hits atomic.Int32
	target := harness.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { hits.Add(1) }))
	page := openLab(t)
	for _, model := range []string{"browser", "node"} {
		got := runLab(page, program{Model: model, Code: `const url = "` + target + `/x.js";
			const names = ["XMLHttpRequest", "WebSocket", "EventSource", "importScripts", "Worker", "indexedDB", "caches", "navigator"];
			console.log("found:", names.filter((name) => name in Function("return this")()).join());
			fetch(url).catch((e) => console.log(e.name));
			// Text that is evaluated is not instrumented, so this is the engine's own import.
			eval("import(url)").catch(() => {});
			for (let i = 0; i < 500; i++) setTimeout(() => {}, i);`})
		if want := []string{"found: ", "TypeError"}; !slices.Equal(got.Output, want) {
			t.Errorf("%s prints %q, want %q", model, got.Output, want)
		}
	}

	// The frame must hold even against code that has all of a worker's own globals.
	report := harness.Eval[[]string](page, `
		const probe = 'onmessage = async ({ ports: [port] }) => port.postMessage([origin, ...await Promise.all([' +
			'() => fetch(URL), () => importScripts(URL), () => import(URL), () => indexedDB.open("x")' +
			'].map((f) => Promise.try(f).then(() => "reached", () => "refused")))])';
		const { port1, port2 } = new MessageChannel();
		const frame = document.querySelector("iframe").cloneNode();
		await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));
		const wasm = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);
		frame.contentWindow.postMessage({ script: probe.replaceAll("URL", JSON.stringify(args[0])), wasm }, "*", [port2]);
		return (await new Promise((done) => port1.onmessage = done)).data;`, target+"/x.js")
	if want := []string{"null", "refused", "refused", "refused", "refused"}; !slices.Equal(report, want) {
		t.Errorf("a bare worker in the frame reports %q, want %q", report, want)
	}
	if hits.Load() > 0 {
		t.Errorf("%d requests left the sandbox", hits.Load())
	}
}
