package spider

import (
	"fmt"
	"strings"
	"testing"

	"spinneret/core/crawl"
	"spinneret/core/fetch"
)

func TestAssetsAreFetchedFromAnyFolderAndAddNoDepth(t *testing.T) {
	pages := map[string]answer{
		"/d/":    {body: `<link rel=stylesheet href=/s.css><img src=/page><img src=http://cdn.test/i><a href=/out>x</a><a href=deep>x</a>`},
		"/s.css": {body: `a{background:url(/bg.png)}`, header: fetch.Header{"content-type", "text/css"}},
		"/page":  links("/d/hidden"), "/bg.png": text("x"), "http://cdn.test/i": text("x"),
	}
	onWeb(t, pages, func(w *web) {
		r := w.crawl("a", `{"scope":"folder","depth":0}`, home+"/d/")
		r.expect(crawl.Done, "depth-limit", map[string]string{"/bg.png": "ok", "/page": "ok", "/d/hidden": "", "/out": "", "/d/deep": "", "http://cdn.test/i": ""})
		if r.Summary.Outside != 2 {
			t.Errorf("%d links outside, want 2", r.Summary.Outside)
		}
		w.resume("a", `{"externalAssets":true,"depth":null}`).expect(crawl.Done, "", map[string]string{"http://cdn.test/i": "ok", "/d/deep": "broken/status"})
		w.crawl("b", `{"assets":false}`, home+"/d/").expect(crawl.Done, "", map[string]string{"/s.css": "", "/page": ""})
	})
}

func TestIncludeExcludeAndLongURLs(t *testing.T) {
	long := "/docs/" + strings.Repeat("x", maxURL)
	pages := map[string]answer{"/": {body: links("/docs/a", "/docs/a.pdf", "/blog", long).body + "<img src=/i.png>"}, "/docs/a": {}, "/i.png": text("x"), "/blog": {}}
	onWeb(t, pages, func(w *web) {
		w.crawl("a", `{"include":["/docs/*"],"exclude":["*.pdf"]}`).expect(crawl.Done, "", map[string]string{
			"/docs/a": "ok", "/i.png": "ok", "/docs/a.pdf": "skipped/exclude", "/blog": "skipped/include", long: "skipped/long-url",
		})
		w.expectRequests(map[string]int{"/blog": 0, "/docs/a.pdf": 0, long: 0})
		w.resume("a", `{"include":[]}`).expect(crawl.Done, "", map[string]string{"/blog": "ok"})
	})
}

func endless(page string, _ int, _ *fetch.Request) (answer, bool) {
	return links(page+"0", page+"1"), page != "/robots.txt"
}

func TestThePageLimitIsExactAndAResumeGoesOn(t *testing.T) {
	onWeb(t, nil, func(w *web) {
		w.route = endless
		for i, r := range []result{w.crawl("a", `{"maxPages":10}`), w.resume("a", ""), w.resume("a", `{"maxPages":30}`)} {
			if r.expect(crawl.Limit, "page-limit", nil); r.Summary.Pages != 10*(i+1) {
				t.Errorf("run %d ended with %d pages", i, r.Summary.Pages)
			}
		}
		if pages := len(w.log) - w.counts["/robots.txt"]; pages != 30 {
			t.Errorf("%d requests for 30 pages", pages)
		}
	})
	onWeb(t, map[string]answer{"/": links("/a", "/no"), "/robots.txt": text("user-agent: *\ndisallow: /no")}, func(w *web) {
		w.crawl("a", `{"maxPages":3}`).expect(crawl.Done, "", map[string]string{"/no": "skipped/robots"})
	})
}

func TestEndlessQueriesAreNamedAndCanBeFollowed(t *testing.T) {
	onWeb(t, nil, func(w *web) {
		w.route = func(page string, _ int, _ *fetch.Request) (answer, bool) {
			return links(fmt.Sprint("/?month=", len(w.log))), page != "/robots.txt"
		}
		r := w.crawl("a", `{"maxPages":1100}`)
		if r.expect(crawl.Done, "trap", nil); !strings.Contains(r.Summary.Reason, "query variants") {
			t.Error(r.Summary.Reason)
		}
		w.resume("a", `{"skipTraps":false}`).expect(crawl.Limit, "page-limit", nil)
	})
}

func TestRobotsRulesAndTheSwitch(t *testing.T) {
	pages := map[string]answer{
		"/robots.txt": redirect("/rules"), "/rules": text("user-agent: spinneret\ndisallow: /$"),
		"/": links("/meta", "/header"), "/a": {}, "/b": {}, "/i": text("x"),
		"/meta":   {body: `<meta name=robots content=nofollow><a href=/a>x</a><img src=/i>`},
		"/header": {body: links("/b").body, header: fetch.Header{"x-robots-tag", "nofollow"}},
	}
	onWeb(t, pages, func(w *web) {
		w.crawl("a", "").expect(crawl.Done, "robots", map[string]string{"/": "skipped/robots"})
		w.resume("a", `{"robots":false}`).expect(crawl.Done, "", map[string]string{"/": "ok", "/a": "ok", "/b": "ok"})
		w.crawl("b", "", home+"/meta", home+"/header").expect(crawl.Done, "nofollow nofollow", map[string]string{"/a": "", "/b": "", "/i": "ok"})
	})
}

func TestWhatAFailingRobotsFileMeans(t *testing.T) {
	for _, c := range []struct {
		robots        answer
		notices, page string
	}{
		{answer{status: 503}, "robots-unavailable", "skipped/robots-unavailable"},
		{answer{fault: fetch.Cut}, "robots-unavailable", "skipped/robots-unavailable"},
		{answer{status: 403}, "", "ok"},
		{redirect("/robots.txt"), "", "ok"},
		{answer{fault: fetch.DNS}, "dns", "broken/dns"},
		{answer{fault: fetch.Opaque}, "robots-unseen", "ok"},
	} {
		onWeb(t, map[string]answer{"/robots.txt": c.robots, "/": {}}, func(w *web) {
			w.crawl("a", "").expect(crawl.Done, c.notices, map[string]string{"/": c.page})
		})
	}
}

func TestSitemapsAddStartsInScope(t *testing.T) {
	pages := map[string]answer{
		"/robots.txt": text("sitemap: /index.xml"), "/": {}, "/orphan": links("/child"), "/child": {},
		"/index.xml": text(`<sitemapindex><sitemap><loc>http://a.test/old</loc></sitemap><sitemap><loc>http://a.test/gone</loc></sitemap><sitemap><loc>http://a.test/index.xml</loc></sitemap></sitemapindex>`),
		"/old":       redirect("/list.txt"), "/list.txt": text("http://a.test/orphan\nhttp://b.test/\n"),
	}
	onWeb(t, pages, func(w *web) {
		r := w.crawl("a", `{"sitemaps":true}`)
		r.expect(crawl.Done, "sitemap", map[string]string{"/orphan": "ok", "/child": "ok", "http://b.test/": "", "/index.xml": ""})
		if id, _ := r.Lookup(home + "/orphan"); r.Nodes[id].Marks != crawl.InSitemap || r.pages["/child"].Depth != 1 {
			t.Errorf("orphan %+v, child %+v", r.Nodes[id], r.pages["/child"])
		}
	})
	onWeb(t, map[string]answer{"/": {}, "/sitemap.xml": text(`<urlset><url><loc>http://a.test/x</loc></url></urlset>`), "/x": {}}, func(w *web) {
		w.crawl("a", `{"sitemaps":true}`).expect(crawl.Done, "", map[string]string{"/x": "ok"})
	})
}

func TestAnEmptyShellIsReported(t *testing.T) {
	onWeb(t, map[string]answer{"/": {body: `<div id=root></div><script src=/app.js></script>`}, "/app.js": text("x")}, func(w *web) {
		w.crawl("a", "").expect(crawl.Done, "shell", nil)
	})
}

func TestExternalLinksAreCheckedAndNeverExpanded(t *testing.T) {
	pages := map[string]answer{
		"/": links("http://b.test/ok", "http://b.test/head", "http://b.test/gone", "http://b.test/no", "http://c.test/", "http://b.test/moved", "/next"), "/next": links("/last"),
		"http://b.test/ok": links("/more"), "http://b.test/head": {}, "http://b.test/no": {status: 999},
		"http://c.test/": {fault: fetch.DNS}, "http://b.test/moved": redirect("/ok"),
	}
	onWeb(t, pages, func(w *web) {
		w.route = func(page string, _ int, req *fetch.Request) (answer, bool) {
			return answer{status: 405}, req.Head && page == "http://b.test/head"
		}
		if r := w.crawl("a", `{"maxPages":2}`); r.Summary.Outside != 6 {
			t.Fatalf("%d outside, want 6", r.Summary.Outside)
		}
		r := w.run(w.t.Context(), Task{ID: "a", CheckExternal: true, Narrow: true})
		r.expect(crawl.Limit, "page-limit", map[string]string{
			"http://b.test/ok": "ok", "http://b.test/head": "ok", "http://b.test/gone": "broken/status", "http://b.test/no": "refused/status",
			"http://c.test/": "broken/dns", "http://b.test/moved": "redirect", "http://b.test/more": "", "/last": "",
		})
		w.expectRequests(map[string]int{"http://b.test/ok": 1, "http://b.test/gone": 2})
		if r.Summary.Outside != 0 || !w.requests("http://b.test/ok")[0].Head || w.requests("http://b.test/gone")[1].Head {
			t.Errorf("%d outside; requests %+v", r.Summary.Outside, w.log)
		}
	})
}

func TestARecheckSeesFixesAndDropsWhatNothingLinksTo(t *testing.T) {
	pages := map[string]answer{"/": links("/typo", "/missing", "/fine"), "/fine": {}, "/right": {}}
	onWeb(t, pages, func(w *web) {
		w.crawl("a", "")
		pages["/"], pages["/missing"] = links("/right", "/missing", "/fine"), answer{}
		r := w.run(w.t.Context(), Task{ID: "a", Recheck: []string{home + "/", home + "/typo", home + "/missing"}, Narrow: true})
		r.expect(crawl.Done, "", map[string]string{"/typo": "", "/missing": "ok", "/right": "ok", "/fine": "ok"})
		w.expectRequests(map[string]int{"/fine": 1, "/": 2})
	})
}
