package main

import (
	_ "embed"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"spinneret/tests/harness"
)

const concurrency = 32

// A crawler crawls a site from nothing, and returns how many ms that took.
type crawler struct {
	name  string
	crawl func(t harness.T, start string) float64
}

//go:embed plain.js
var plainScript string

// openApp opens the app in a new browser with a new profile, and returns the moment that a crawl can start.
func openApp(t harness.T) (*harness.Browser, *harness.Page) {
	app, browser := harness.Start(t), harness.Launch(t)
	tab := browser.Open("about:blank")
	tab.Patience = 20 * time.Minute
	browser.Settle()
	tab.Go(app.URL)
	tab.WaitText("Start crawl")
	return browser, tab
}

// freshTab is openApp, and then the second or two that it takes to type a URL.
func freshTab(t harness.T) (*harness.Browser, *harness.Page) {
	browser, tab := openApp(t)
	browser.Settle()
	return browser, tab
}

// timeCrawl crawls through the API, leaves the handle in the page as `c`, and returns the time.
func timeCrawl(tab *harness.Page, start string, options map[string]any) float64 {
	return harness.Eval[float64](tab, `
		const { crawl } = await api(), began = performance.now();
		window.c = crawl(args[0], { assets: false, concurrency: args[1], ...args[2] });
		const { state, reason } = await c.done;
		if (state !== (args[2]?.maxPages ? "limit" : "done")) throw new Error(state + ": " + reason);
		return performance.now() - began`, start, concurrency, options)
}

func spinneret(name, transport string, open func(harness.T) (*harness.Browser, *harness.Page)) crawler {
	return crawler{name, func(t harness.T, start string) float64 {
		_, tab := open(t)
		return timeCrawl(tab, start, map[string]any{"transport": transport})
	}}
}

// ours is Spinneret as a person meets it, and as a script does that starts before the engine has rehearsed.
func ours(transport string, peers ...crawler) []crawler {
	return append([]crawler{spinneret("Spinneret", transport, freshTab), spinneret("  at once", transport, openApp)}, peers...)
}

func plainTab() crawler {
	return crawler{"Plain tab", func(t harness.T, start string) float64 {
		browser := harness.Launch(t)
		tab := browser.Open(harness.Static(t) + "dist/icon.svg")
		tab.Patience = 20 * time.Minute
		browser.Settle()
		return harness.Eval[float64](tab, plainScript+"return timePlainCrawl(...args)", start, concurrency)
	}}
}

func colly(name string, flags ...string) crawler {
	return crawler{name, func(t harness.T, start string) float64 {
		out, err := exec.Command(filepath.Join(harness.Root(), ".tools/bin/colly"), append(flags, start)...).Output()
		ms, _ := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
		if err != nil || ms == 0 {
			t.Fatalf("Colly printed %q: %v", out, err)
		}
		return ms
	}}
}

func wget2() crawler {
	return crawler{"wget2", func(t harness.T, start string) float64 {
		cmd := exec.Command("wget2", "--no-config", "-q", "-r", "-l", "0", "--max-threads", strconv.Itoa(concurrency),
			"--ignore-tags=img,link,script", "-P", t.TempDir(), start)
		began := time.Now()
		if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 8 { // 8 means that a link was broken.
			t.Fatalf("wget2: %v", err)
		}
		return time.Since(began).Seconds() * 1000
	}}
}
