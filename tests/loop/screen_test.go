package loop

import (
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"spinneret/tests/harness"
)

func waitFor(page *harness.Page, selector, text string) {
	page.Run(`await until(() => document.querySelector(args[0])?.innerText.replace(/\s+/g, " ").includes(args[1]))`, selector, text)
}

func link(model, code string) string {
	return "#/loop?" + url.Values{"model": {model}, "code": {code}}.Encode()
}

func TestTheLabLoadsOnlyWhenOpened(t *testing.T) {
	page := open(t, "")
	page.WaitText("Event loop")
	const labFiles = `const names = performance.getEntriesByType("resource").map((e) => e.name);
		const texts = await Promise.all(names.filter((n) => n.endsWith(".js")).map(async (n) => (await fetch(n)).text()));
		return names.filter((n) => n.includes("/loop")).length + texts.filter((t) => /loop-worker|Microtask queue/.test(t)).length;`
	page.Run(`await api()`)
	if n := harness.Eval[int](page, labFiles); n > 0 {
		t.Errorf("%d of the lab's files load with the app", n)
	}
	page.Click("Event loop")
	page.WaitText("Step 1 of")
	if harness.Eval[int](page, labFiles) == 0 {
		t.Error("the lab's files were not recognised once it was open")
	}
}

func TestSteppingThroughALesson(t *testing.T) {
	page := open(t, "#/loop")
	for range 3 {
		page.Click("Step forward")
	}
	waitFor(page, ".code-marked", "Promise.resolve()")
	waitFor(page, "[data-place=microtasks]", "new line 7")
	waitFor(page, "[data-place=tasks]", "timer")
	page.CheckAccessible()
	page.Click("Step back")
	waitFor(page, "[data-place=microtasks]", "empty")
	page.Click("Next task")
	waitFor(page, ".loop-why", "takes the oldest task, “timer”")
	waitFor(page, ".loop-console", "3 of 4 lines start end promise")

	page.Run(`await until(() => location.hash.includes("step-browser=10"))`)
	page.Do(chromedp.Reload())
	waitFor(page, ".loop-why", "takes the oldest task")
	page.Fill("Speed", "16")
	page.Click("Play")
	waitFor(page, ".loop-why", "the page sits idle")

	page.Fill("Lesson", "pool")
	page.WaitText("Waiting for a thread")
	page.Fill("Step", "16")
	waitFor(page, "[data-place=pool]", "Thread pool 4")
	waitFor(page, "[data-place=backlog]", "Waiting for a thread 2")
	page.Click("Glossary")
	page.WaitText("Netty")
	page.CheckAccessible()
}

func TestEditingRecordsAgainAndTheLinkCarriesTheProgram(t *testing.T) {
	page := open(t, "#/loop")
	page.WaitText("Step 1 of")
	typeOver := func(code string) {
		page.Run(`const editor = document.querySelector(".cm-content"); editor.focus(); getSelection().selectAllChildren(editor);
			await new Promise(requestAnimationFrame);`)
		page.Command("Input.insertText", map[string]any{"text": code})
	}
	typeOver("1;\nlet = = 2;")
	waitFor(page, "[role=alert]", "SyntaxError: Unexpected token (line 2")
	waitFor(page, ".code-marked.bad", "let = = 2")
	if strings.Contains(page.Text("main"), "Call stack") {
		t.Error("the old trace is still shown beside a syntax error")
	}
	typeOver(`console.log("<b>é & #1+1%</b>")`)
	page.WaitText("Step 1 of 4")

	other := browser.For(t).Open(harness.Eval[string](page, `return location.href`))
	other.Click("To the end")
	waitFor(other, ".loop-console", "<b>é & #1+1%</b>")
	other.Close()
	page.Run(`history.back()`)
	waitFor(page, ".cm-content", "function timer")
}

func TestFlippingARaceAndComparingModels(t *testing.T) {
	page := open(t, link("node", `setTimeout(() => console.log("timer")); setImmediate(() => console.log("immediate"));`))
	page.Click("To the end")
	waitFor(page, ".loop-console", "timer immediate")
	page.WaitText("Either order")
	page.Click("Flip the order")
	page.Run(`await until(() => location.hash.includes("flip-node=1") && document.querySelector("[aria-busy=false]"))`)
	page.Click("To the end")
	waitFor(page, ".loop-console", "immediate timer")

	page.Run(`location.hash = args[0]`, link("both", read(t, "testdata/cases/zero-is-one.js")))
	page.WaitText("the browser prints “zero” and Node prints “one”")
	page.CheckAccessible()
}

func TestSchedulingAClick(t *testing.T) {
	page := open(t, link("browser", `button.onclick = () => console.log("at", Math.floor(performance.now()));`))
	page.Fill("Clicks at", "soon")
	page.WaitText("Click times are numbers")
	page.Fill("Clicks at", "250ms, 40")
	page.WaitText("0 of 2 lines")
	page.Click("To the end")
	waitFor(page, ".loop-console", "at 40 at 250")
}

func TestPredictingTheOutput(t *testing.T) {
	page := open(t, "#/loop")
	page.Click("Predict the output")
	guess := func(lines ...string) {
		for _, line := range lines {
			page.Click(line)
		}
	}
	guess("start", "end", "promise", "timer")
	page.WaitText("That is the order.")
	guess("Start again", "start", "end", "timer", "promise")
	page.WaitText("line 3 of the output is “promise”")
	page.CheckAccessible()
	page.Click("Show me why")
	waitFor(page, ".code-marked", `console.log("promise")`)
}
