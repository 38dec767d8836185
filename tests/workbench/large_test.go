package workbench

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

// withFooter gives every page of a site the same broken link.
func withFooter(site http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.ServeHTTP(chunked{w}, r)
		fmt.Fprint(w, "<a href=/imprint>Imprint</a>")
	})
}

type chunked struct{ http.ResponseWriter }

func (w chunked) Write(p []byte) (int, error) {
	w.Header().Del("Content-Length")
	return w.ResponseWriter.Write(p)
}

// topRow waits until the table's first visible row is the crawl's nth page.
func topRow(tab *harness.Page, n int) {
	tab.Run(`const c = await (await api()).open(location.hash.split("/")[2]), [page] = await c.pages({ sort: "url", offset: args[0], limit: 1 });
		await until(() => {
			const head = document.querySelector(".wb-table th")?.getBoundingClientRect();
			return head && document.elementFromPoint(head.x + 5, head.bottom + 5)?.closest("tr")?.querySelector("a")?.title === page.url;
		})`, n)
}

func TestALargeCrawlIsShownInWindows(t *testing.T) {
	tab := openApp(t)
	show(tab, harness.Serve(t, withFooter(sites.Generated{Pages: 1200, Links: 20})), "pages?sort=url")
	topRow(tab, 0)
	tab.Run(`document.querySelector(".wb-table").scrollTop = 36 * 900; await until(() => location.hash.includes("row=900"))`)
	topRow(tab, 900)
	if rows := harness.Eval[int](tab, `return document.querySelectorAll("tr").length`); rows > 100 {
		t.Errorf("%d rows are drawn", rows)
	}
	tab.Click("Overview")
	tab.WaitText("Slowest")
	tab.Run(`history.back()`)
	topRow(tab, 900)
	place := harness.Eval[string](tab, `return location.href`)
	tab.Go("about:blank")
	tab.Go(place)
	topRow(tab, 900)
	tab.Fill("Filter by URL or title", "127")
	topRow(tab, 0)

	tab.Click("Problems")
	tab.Click("Show all 1,200 pages")
	tab.Click("Next")
	tab.WaitText("51–100 of 1,200")
	expect(t, harness.Eval[int](tab, `await until(() => document.querySelector(".wb-sources")); return document.querySelectorAll(".wb-sources li").length`), "50")

	tab.Click("Map")
	tab.WaitText("1,201 pages, grouped into rings by folder")
	tab.CheckAccessible()
	tab.Click("The map as a list")
	tab.Click("section-36/")
	tab.WaitText("32 pages in /section-36/")
}

// brokenDot waits for the map to settle, and returns where on the screen it has drawn the one broken page.
func brokenDot(tab *harness.Page) (x, y float64) {
	at := harness.Eval[[2]float64](tab, `
		const canvas = await until(() => document.querySelector("canvas[aria-busy=false]"));
		canvas.scrollIntoView({ block: "center" });
		for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
		const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height), red = [];
		for (let i = 0; i < data.length; i += 4) if (data[i] > 150 && data[i + 1] < 60 && data[i + 3] === 255) red.push(i / 4);
		const box = canvas.getBoundingClientRect(), mean = (f) => red.reduce((sum, i) => sum + f(i), 0) / red.length;
		return [box.x + mean((i) => i % width), box.y + mean((i) => Math.floor(i / width))]`)
	return at[0], at[1]
}

func TestTheMapPansZoomsAndOpensPages(t *testing.T) {
	tab := openApp(t)
	show(tab, serve(t, shop()).URL, "map")
	x, y := brokenDot(tab)
	tab.Click("Zoom out")
	zoomedX, zoomedY := brokenDot(tab)
	if zoomedX == x && zoomedY == y {
		t.Error("zooming moved nothing")
	}
	for _, step := range []struct {
		kind string
		dx   float64
	}{{"mousePressed", 0}, {"mouseMoved", 40}, {"mouseReleased", 40}} {
		tab.Command("Input.dispatchMouseEvent", map[string]any{"type": step.kind, "x": zoomedX + step.dx, "y": zoomedY, "button": "left", "buttons": 1, "clickCount": 1})
	}
	tab.Run(`document.querySelector("canvas").dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }))`)
	x, y = brokenDot(tab)
	expect(t, int(x-zoomedX+0.5), "100")
	tab.Do(chromedp.MouseClickXY(x, y))
	expectTexts(tab, ".wb-subject h2", "/gone broken 404")
}
