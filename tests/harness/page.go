package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
)

// A Page is one tab. Every method fails the test on an error.
type Page struct {
	Ctx      context.Context // For chromedp calls that the harness lacks.
	Close    func()
	Patience time.Duration // How long one step may take.
	t        T
}

func run[R any](p *Page, what string, action chromedp.Action[R]) R {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.Ctx, p.Patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		ctx, cancel := context.WithTimeout(p.Ctx, 2*time.Second)
		defer cancel()
		shown, _ := chromedp.Run(ctx, chromedp.Evaluate[string](`document.body.innerText.slice(0, 1500)`))
		p.t.Fatalf("%s: %v\nThe page shows:\n%s", what, err, shown)
	}
	return result
}

// Do runs chromedp actions.
func (p *Page) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, "browser action", chromedp.Steps(actions...))
}

// Command sends one DevTools command to the tab.
func (p *Page) Command(method string, params map[string]any) {
	p.t.Helper()
	if params == nil {
		params = map[string]any{}
	}
	run(p, method, chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		return target.Call(ctx, method, params, nil)
	}))
}

// Go loads url.
func (p *Page) Go(url string) {
	p.t.Helper()
	run(p, "loading "+url, chromedp.Navigate(url))
}

// Eval runs script as the body of an async function, with args as `args`, and
// decodes what it returns. The script gets the public API with `await api()`,
// and waits with `await until(() => condition)`.
func Eval[R any](p *Page, script string, args ...any) R {
	p.t.Helper()
	encoded, err := json.Marshal(args)
	if err != nil {
		p.t.Fatalf("%v", err)
	}
	text := run(p, script+string(encoded), chromedp.Evaluate[string](fmt.Sprintf(`(async (args) => {
		const api = () => import(new URL("dist/spinneret.js", location.href));
		const until = async (f) => { for (;;) { const v = await f(); if (v) return v; await new Promise((r) => setTimeout(r, 15)); } };
		%s
	})(%s).then((v) => JSON.stringify(v ?? null))`, script, encoded), chromedp.EvalAwaitPromise))
	var result R
	if err := json.Unmarshal([]byte(text), &result); err != nil {
		p.t.Fatalf("%s returned %s: %v", script, text, err)
	}
	return result
}

// Run is Eval for a script whose result does not matter.
func (p *Page) Run(script string, args ...any) {
	p.t.Helper()
	Eval[any](p, script, args...)
}

// WaitText waits until the page shows text.
func (p *Page) WaitText(text string) {
	p.t.Helper()
	p.Run(`await until(() => document.body.innerText.includes(args[0]))`, text)
}

// Text waits for an element that matches selector, and returns its text.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return Eval[string](p, `return (await until(() => document.querySelector(args[0]))).innerText`, selector)
}

// find waits for a visible, enabled control by the words that a user sees. An
// exact name beats one that only starts with them.
const find = `
	const find = (selector, name) => until(() => {
		const all = [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility() && !e.disabled);
		const label = (e) => (e.ariaLabel ?? (e.labels?.[0] ?? e).innerText).trim();
		return all.find((e) => label(e) === name) ?? all.find((e) => label(e).startsWith(name));
	});`

// Click clicks, with the mouse, the button, link, checkbox or summary so named.
func (p *Page) Click(name string) {
	p.t.Helper()
	at := Eval[[2]float64](p, find+`
		let last;
		return until(async () => { // Until it has stopped moving.
			const e = await find("button, a, summary, [type=checkbox], [type=radio]", args[0]);
			e.scrollIntoView({ block: "nearest", inline: "nearest" });
			const r = e.getClientRects()[0], at = r && [r.x + Math.min(r.width / 2, 12), r.y + r.height / 2];
			const still = String(at) === last;
			last = String(at);
			return still && at;
		})`, name)
	p.Do(chromedp.MouseClickXY(at[0], at[1]))
}

// Fill sets the text box, slider or menu with that label.
func (p *Page) Fill(label, value string) {
	p.t.Helper()
	p.Run(find+`
		const e = await find("input, textarea, select", args[0]);
		e.focus();
		e.value = args[1];
		for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, { bubbles: true }));`, label, value)
}

// Hide minimises the tab's window, and returns once the page knows that it is hidden.
func (p *Page) Hide() {
	p.t.Helper()
	p.Do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		var window struct {
			ID int `json:"windowId"`
		}
		if err := target.Call(ctx, "Browser.getWindowForTarget", struct{}{}, &window); err != nil {
			return err
		}
		return target.Call(ctx, "Browser.setWindowBounds", map[string]any{"windowId": window.ID, "bounds": map[string]string{"windowState": "minimized"}}, nil)
	}))
	p.Run(`await until(() => document.hidden)`)
}

// Resize sets the viewport, in CSS pixels.
func (p *Page) Resize(width, height int64) {
	p.t.Helper()
	p.Do(chromedp.EmulateViewport(width, height))
}

// Theme emulates the "light" or "dark" colour scheme.
func (p *Page) Theme(name string) {
	p.t.Helper()
	p.Command("Emulation.setEmulatedMedia", map[string]any{
		"features": []map[string]string{{"name": "prefers-color-scheme", "value": name}},
	})
}

// Screenshot saves the whole page as a PNG.
func (p *Page) Screenshot(path string) {
	p.t.Helper()
	if err := os.WriteFile(path, run(p, "screenshot", chromedp.FullScreenshot(100)), 0o644); err != nil {
		p.t.Fatalf("%v", err)
	}
}

// CheckAccessible fails on a serious axe-core finding in either theme, and on
// a page that scrolls sideways at 375 px.
func (p *Page) CheckAccessible() {
	p.t.Helper()
	axe, err := os.ReadFile(filepath.Join(Root(), "www/node_modules/axe-core/axe.min.js"))
	if err != nil {
		p.t.Fatalf("%v", err)
	}
	run(p, "loading axe-core", chromedp.Evaluate[chromedp.Void]("if (!window.axe) {"+string(axe)+"\n}"))
	var faults []string
	for theme, width := range map[string]int64{"light": 1280, "dark": 375} {
		p.Theme(theme)
		p.Resize(width, 900)
		faults = append(faults, Eval[[]string](p, `
			for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
			const { violations } = await axe.run({ iframes: false, preload: false, resultTypes: ["violations"] });
			const faults = violations.filter((v) => ["serious", "critical"].includes(v.impact))
				.map((v) => args[0] + ": " + v.id + " at " + v.nodes[0].html + " " + v.nodes[0].failureSummary);
			if (document.documentElement.scrollWidth > innerWidth) faults.push("scrolls sideways at " + innerWidth);
			return faults`, theme)...)
	}
	p.Theme("light")
	p.Resize(1280, 900)
	if len(faults) > 0 {
		p.t.Fatalf("%s", strings.Join(faults, "\n"))
	}
}

// For returns the same tab, reporting to another test.
func (p *Page) For(t T) *Page {
	other := *p
	other.t = t
	return &other
}
