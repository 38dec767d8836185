package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

// benchExports times each export of a stored crawl, from the call to its last byte, and the import of its WARC.
func benchExports(p *harness.Page, id string) (timings []timing) {
	for _, name := range []string{"csv pages", "jsonl pages", "csv problems", "csv links", "sitemap", "zip", "markdown", "warc"} {
		timings = append(timings, timing{"export " + name, harness.Eval[float64](p, `
			const [format, table] = args[1].split(" "), c = await (await api()).open(args[0]), began = performance.now();
			window.exported = await new Response(await c.export(format, { table })).blob();
			if (exported.size === 0) throw new Error(args[1] + " is empty");
			return performance.now() - began`, id, name)})
	}
	return append(timings, timing{"import warc", harness.Eval[float64](p, `
		const { importWARC, open, remove } = await api(), began = performance.now();
		const copy = await importWARC(exported), ms = performance.now() - began;
		if (copy.summary.pages !== (await open(args[0])).summary.pages) throw new Error("the import lost pages");
		window.exported = null;
		await remove(copy.id);
		return ms`, id)})
}

// benchExportMemory saves a 1 GB crawl from the page, and prints how much memory the browser took on for it.
func benchExportMemory(t harness.T) {
	origin, app, browser := harness.Serve(t, heavySite(1000)), harness.Start(t), harness.Launch(t)
	tab := browser.Open(app.URL)
	tab.Patience = 20 * time.Minute
	stored := harness.Eval[struct {
		ID   string
		Size int
	}](tab, `return (await api()).crawl([args[0], args[0] + "/gallery"], { concurrency: 16 }).done`, origin)
	fmt.Printf("a crawl of %d MB, half of it pages and half images\n", stored.Size/1e6)

	for _, button := range []string{"Download ZIP", "Download WARC", "Download Markdown", "Links as CSV"} {
		// In a new tab, nothing that the last step left can be freed during this one and hide its cost.
		tab.Close()
		tab = browser.Open(app.URL + "#/crawl/" + stored.ID + "/export")
		tab.Patience = 20 * time.Minute
		tab.WaitText("Offline copy")
		saved := t.TempDir()
		tab.Command("Browser.setDownloadBehavior", map[string]any{"behavior": "allow", "downloadPath": saved})
		browser.Settle()
		before, peak, began := measureMemory(browser), watchMemory(browser), time.Now()
		tab.Click(button)
		outcome := tab.Text(".export-outcome:not(:empty), .export-action [role=alert]")
		took := time.Since(began)
		browser.Settle() // It is still copying the file into the downloads folder.
		if !strings.HasPrefix(outcome, "Saved") {
			t.Fatalf("%s: %s", button, outcome)
		}
		fmt.Printf("  %-18s %4d MB added, %5.1f s. %s\n", button, (peak().total-before.total)/1e6, took.Seconds(), outcome)
	}
}

// heavySite is half pages of 100 kB and half images, which do not compress. Every twentieth image is 20 MB.
func heavySite(megabytes int) http.Handler {
	site := http.NewServeMux()
	site.Handle("/", sites.Generated{Pages: megabytes * 5, Links: 100, Words: 15_500})
	site.HandleFunc("/gallery", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		for i, left := 0, megabytes/2; left > 0; i++ {
			size := 1
			if i%20 == 0 {
				size = min(20, left)
			}
			fmt.Fprintf(w, "<img src=/image/%d/%d>\n", size, i)
			left -= size
		}
	})
	site.HandleFunc("/image/", func(w http.ResponseWriter, r *http.Request) {
		var size int64
		_, _ = fmt.Sscanf(r.URL.Path, "/image/%d", &size)
		w.Header().Set("Content-Type", "image/jpeg")
		_, _ = io.CopyN(w, rand.NewChaCha8([32]byte{}), size*1e6)
	})
	return site
}
