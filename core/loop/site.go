package loop

import (
	"strconv"
	"strings"
)

// Fetch answers a path, with any query, from the simulated network: a small
// site for the spider, and an echo in JSON everywhere else. `delay=MS` in the
// query sets the latency.
func Fetch(target string) Page {
	path, query, _ := strings.Cut(target, "?")
	page := sitePage(path)
	for pair := range strings.SplitSeq(query, "&") {
		if text, ok := strings.CutPrefix(pair, "delay="); ok {
			if delay, err := strconv.ParseUint(text, 10, 31); err == nil {
				page.Latency = float64(delay)
			}
		}
	}
	return page
}

// The latencies are far enough apart that a real network keeps the same order.
func sitePage(path string) Page {
	switch path {
	case "/":
		return linksTo(50, "/guide", "/blog", "/about")
	case "/guide":
		return linksTo(100, "/", "/guide/queues")
	case "/blog":
		return linksTo(300, "/about", "/missing")
	case "/about":
		return linksTo(100, "/")
	case "/guide/queues":
		return linksTo(300, "/guide")
	case "/missing":
		return Page{Status: 404, Type: "text/plain", Body: "Not found", Latency: 100}
	}
	return Page{Status: 200, Type: "application/json", Body: `{"path":` + strconv.Quote(path) + `}`, Latency: 100}
}

func linksTo(latency float64, paths ...string) Page {
	var body strings.Builder
	for _, path := range paths {
		body.WriteString(`<a href="` + path + `">` + path + "</a>\n")
	}
	return Page{Status: 200, Type: "text/html", Body: body.String(), Latency: latency}
}
