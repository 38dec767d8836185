package patterns_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"spinneret/tests/harness"
)

// runListing imports a listing and calls it as its form asks. It reports each way in which it finished.
const runListing = `
	const { spider } = await import(args[0] + ".js"), { saved } = await import("./steps.js");
	const endings = [];
	const done = (error) => endings.push(error ? error.message : "saved " + saved.size);
	const result = spider(new URL("/0", location.href).href, 2, done);
	result?.then(() => done(), done);
	await until(() => endings.length);
	await new Promise((resolve) => setTimeout(resolve, 30));
	return endings.join()`

func TestTheJavaScriptListingsAreRealSpiders(t *testing.T) {
	folder := filepath.Join(harness.Root(), "www/src/patterns/listings")
	files, _ := filepath.Glob(folder + "/*-*.txt")
	if len(files) != 18 {
		t.Fatalf("%d listings", len(files))
	}
	page := harness.Launch(t).Open("about:blank")
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".txt")
		pattern, _, _ := strings.Cut(name, "-")
		// Parallel would reach 9, but the browser allows six connections.
		want := map[string]int{"sequential": 1, "parallel": 6, "limited": 4, "queue": 2, "csp": 2, "actor": 2}[pattern]
		site := &tree{pages: 13, fan: 3, crowd: want}
		origin := harness.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if module, ok := strings.CutSuffix(r.URL.Path, ".js"); ok {
				w.Header().Set("Content-Type", "text/javascript")
				http.ServeFile(w, r, folder+module+".txt")
			} else {
				site.ServeHTTP(w, r)
			}
		}))

		page.Go(origin + "/steps.js")
		got := harness.Eval[string](page, runListing, "./"+name)
		if requests, peak := site.seen(); got != "saved 13" || requests != 13 || peak != want {
			t.Errorf("%s: %s in %d requests with a peak of %d, want 13 with %d", name, got, requests, peak, want)
		}

		page.Go(origin + "/steps.js")
		page.Run(`const real = fetch; window.fetch = (url) => url.endsWith("/0") ? real(url) : Promise.reject(new Error("offline"))`)
		if got := harness.Eval[string](page, runListing, "./"+name); got != "offline" {
			t.Errorf("%s: with failing downloads it finished as %q", name, got)
		}
	}
}
