package main

import "spinneret/tests/harness"

type timing struct {
	name string
	ms   float64
}

// benchWorkbench times the workbench's answers about two stored crawls of one
// generated site. Each is asked once, as a user would, so no cache flatters it.
func benchWorkbench(p *harness.Page, id, otherID string) []timing {
	p.Run(`window.asked = await (await api()).open(args[0]); window.earlier = args[1]`, id, otherID)
	var timings []timing
	for _, step := range [][2]string{
		{"open, and show the first rows", `table({ limit: 75 })`},
		{"scroll to the last rows", `table({ offset: asked.summary.pages - 75, limit: 75 })`},
		{"filter by depth", `table({ depth: 3, limit: 75 })`},
		{"filter by type", `table({ type: "text/html", limit: 75 })`},
		{"filter by text, first", `table({ text: "topic-3", limit: 75 })`},
		{"filter by text, next", `table({ text: "page 12", limit: 75 })`},
		{"sort by URL", `table({ sort: "url", limit: 75 })`},
		{"sort by title", `table({ sort: "title", limit: 75 })`},
		{"sort by size", `table({ sort: "bytes", descending: true, limit: 75 })`},
		{"overview", `overview()`},
		{"problems", `problems({ limit: 50, sources: { limit: 5 } })`},
		{"links to one page", `linksIn("/", { limit: 50 })`},
		{"map", `siteMap()`},
		{"search, first", `search("dragline moult", { limit: 20 })`},
		{"search, next", `search('"funnel weaver"', { limit: 20 })`},
		{"compare, opening the other crawl", `compare(earlier, { limit: 50 })`},
		{"compare, next", `compare(earlier, { kind: "changed", limit: 50 })`},
		{"extract two fields", `extract({ heading: "h1", first: "li:first-child a@href" })`},
	} {
		ms := harness.Eval[float64](p, `const began = performance.now(); await asked.`+step[1]+`; return performance.now() - began`)
		timings = append(timings, timing{step[0], ms})
	}
	return timings
}
