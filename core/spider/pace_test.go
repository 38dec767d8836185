package spider

import (
	"fmt"
	"testing"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/fetch"
)

// fan adds a start page with n children to pages.
func fan(pages map[string]answer, origin string, n int, child answer) map[string]answer {
	targets := make([]string, n)
	for i := range targets {
		targets[i] = fmt.Sprint("/", i)
		pages[origin+targets[i]] = child
	}
	pages[origin+"/"] = links(targets...)
	return pages
}

func TestRequestsToOneHostKeepTheirDistance(t *testing.T) {
	for options, robots := range map[string]string{`{"delay":500}`: "", `{"delay":100}`: "user-agent: *\ncrawl-delay: 0.5"} {
		onWeb(t, fan(map[string]answer{"/robots.txt": text(robots)}, "", 6, answer{delay: 2 * time.Second}), func(w *web) {
			w.crawl("a", options, home, home+"/0", home+"/1").expect(crawl.Done, "", nil)
			for i := 1; i < len(w.log); i++ {
				if gap := w.log[i].at - w.log[i-1].at; gap < 500*time.Millisecond || gap > 600*time.Millisecond {
					t.Errorf("%s: %v before %s", options, gap, w.log[i].URL)
				}
			}
		})
	}
}

func TestRetriesBackOffAndEnd(t *testing.T) {
	pages := map[string]answer{"/": links("/500", "/429", "/404", "/slow", "/day"), "/500": {status: 500}, "/429": {status: 429}, "/slow": {delay: time.Hour}}
	pages["/day"] = answer{status: 429, header: fetch.Header{"retry-after", "86400"}}
	onWeb(t, pages, func(w *web) {
		w.crawl("a", "").expect(crawl.Done, "", map[string]string{"/500": "broken/status", "/429": "refused/status", "/slow": "broken/timeout", "/day": "refused/status"})
		w.expectRequests(map[string]int{"/500": 3, "/429": 3, "/404": 1, "/slow": 3, "/day": 1})
		if r := w.requests("/500"); r[1].at-r[0].at < firstBackOff || r[2].at-r[1].at < 2*firstBackOff {
			t.Errorf("attempts %+v", r)
		}
	})
}

func TestRetryAfterRestsTheWholeHostAndSlowsIt(t *testing.T) {
	for _, header := range []fetch.Header{
		{"retry-after", "7"},
		{"retry-after", "Wed, 21 Oct 2015 07:28:07 GMT", "date", "Wed, 21 Oct 2015 07:28:00 GMT"},
	} {
		onWeb(t, fan(map[string]answer{}, "", 40, answer{delay: time.Second}), func(w *web) {
			w.route = func(page string, n int, _ *fetch.Request) (answer, bool) {
				return answer{status: 503, header: header}, page == "/3" && n == 1
			}
			w.crawl("a", "").expect(crawl.Done, "", map[string]string{"/3": "ok"})
			bySecond := map[int]int{}
			for _, r := range w.log {
				bySecond[int(r.at.Seconds())]++
			}
			if bySecond[1]+bySecond[6] != 0 || bySecond[7] != 4 || bySecond[11] <= 4 {
				t.Errorf("requests by second: %v", bySecond)
			}
		})
	}
}

func TestASlowHostStarvesNoOther(t *testing.T) {
	pages := fan(map[string]answer{}, "http://slow.test", 50, answer{delay: 20 * time.Second})
	for i := range 30 { // A chain, so that the fast host never has more than one URL to ask for.
		pages[fmt.Sprint("/c", i)] = links(fmt.Sprint("/c", i+1)).after(10 * time.Millisecond)
	}
	onWeb(t, pages, func(w *web) {
		w.crawl("a", "", "http://slow.test", home+"/c0").expect(crawl.Done, "", nil)
		if last := w.requests("/c30")[0].at; last > time.Second || w.peak != 8 {
			t.Errorf("the fast host finished after %v, with a peak of %d", last, w.peak)
		}
	})
}

func TestASlowConsumerSlowsTheFetching(t *testing.T) {
	onWeb(t, fan(map[string]answer{}, "", 3*maxBacklog.pages, answer{}), func(w *web) {
		w.announce = func(_ []crawl.Page, _ crawl.Summary, consumed func()) {
			time.AfterFunc(time.Minute-time.Since(w.began), consumed)
		}
		w.crawl("a", "").expect(crawl.Done, "", nil)
		if at := w.log[maxBacklog.pages+20].at; at < time.Minute {
			t.Errorf("the crawl ran ahead of its consumer, at %v", at)
		}
	})
}
