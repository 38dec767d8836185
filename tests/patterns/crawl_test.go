package patterns_test

import (
	"strings"
	"testing"

	"spinneret/tests/harness"
)

func TestAServerSeesEachPatternsPeak(t *testing.T) {
	page := harness.Launch(t).Open(harness.Start(t).URL)
	for pattern, want := range map[string]int{"sequential": 1, "parallel": 64, "limited": 9, "queue": 3, "csp": 3, "actor": 3} {
		site := &tree{pages: 91, fan: 9, crowd: want}
		got := harness.Eval[string](page, `
			const { state, pages } = await (await api()).crawl(args[0], { pattern: args[1], concurrency: 3 }).done;
			return state + " " + pages`, harness.Serve(t, site)+"/0", pattern)
		if requests, peak := site.seen(); got != "done 91" || requests != 91 || peak != want {
			t.Errorf("%s: %s pages in %d requests with a peak of %d, want 91 with %d", pattern, got, requests, peak, want)
		}
	}
}

func TestACrawlIsShownLiveAndThenReplayedWithNoRequest(t *testing.T) {
	page := harness.Launch(t).Open(harness.Start(t).URL + "#/patterns/live")
	page.WaitText("its waterfall appears here")
	site := &tree{pages: 31, fan: 30, crowd: 2, hold: make(chan struct{})}
	page.Run(`location.hash = "#/patterns/live/" + await new Promise(async (resolve) =>
		(await api()).crawl(args[0], { concurrency: 2 }).once("progress", ({ id }) => resolve(id)))`, harness.Serve(t, site)+"/0")
	page.WaitText("running 30 pages")
	close(site.hold)
	page.WaitText("done 31 pages")
	if row := figures(page)["Queue"]; row[peak] != "2" || row[requests] != "31" {
		t.Errorf("the recording has %v", row)
	}
	if text := page.Text(".lab-requests"); !strings.Contains(text, "/30") {
		t.Errorf("the last request is not among %q", text)
	}
	page.CheckAccessible()

	page.Click("Replay with other settings")
	page.WaitText("Sequential")
	page.Fill("Concurrency", "32")
	waitFigure(page, "Queue", peak, "30")
	if asked, _ := site.seen(); asked != 31 || figures(page)["Sequential"][requests] != "31" {
		t.Errorf("the server has had %d requests, and the replay shows %v", asked, figures(page))
	}

	page.Run(`location.hash = "#/patterns/live/nothing"`)
	page.WaitText("no such stored crawl")
}
