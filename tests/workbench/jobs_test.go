package workbench

import (
	"strings"
	"testing"

	"spinneret/core/spider/spidertest"
	"spinneret/tests/harness"
)

const urlCells = ".wb-row a"

func TestWhatIsBroken(t *testing.T) {
	tab, site := openApp(t), serve(t, shop())
	crawlByHand(tab, site.URL)
	tab.WaitText("<img src=x>") // A crawled title stays text.
	tab.CheckAccessible()
	tab.Run(`await until(() => document.querySelector("option[value=redirect]"))`)
	tab.Fill("Verdict", "redirect")
	expectTexts(tab, urlCells, "/old")

	tab.Click("Overview")
	tab.WaitText("Slowest")
	tab.CheckAccessible()
	tab.Click("404")
	expectTexts(tab, urlCells, "/gone")

	tab.Click("Problems")
	expectTexts(tab, ".wb-group header", "Broken links 1 error", "Missing anchors 1 error", "Missing titles 1 suggestion")
	expectTexts(tab, ".wb-sources li", "/items/silk Size guide <a> line 3", "/items/thread Our team <a> line 2")
	tab.CheckAccessible()
	if csv := download(tab, "CSV"); !strings.Contains(csv, site.URL+"/about#team") {
		t.Errorf("the problems are %q", csv)
	}
	tab.Click("line 3")
	expect(t, tab.Text(".code-marked"), "<a href=/gone>Size <b>guide</b></a><p>거미줄은 튼튼하다")
	tab.CheckAccessible()
	tab.Run(`history.back()`)
	tab.Click("External links")
	expectTexts(tab, "tbody tr", "https://elsewhere.test/ /")

	site.edit(spidertest.Site{"/items/silk": "<title>Silk</title>", "/about": "<title>About</title><p id=team>"})
	tab.Click("Everything")
	tab.Click("Check again")
	tab.WaitText("No errors in the 4 pages")
	expect(t, []int{len(site.Times()["/"]), len(site.Times()["/items/silk"])}, "[1 2]")
}

func TestAPageInDetail(t *testing.T) {
	tab := openApp(t)
	show(tab, serve(t, shop()).URL, "pages")
	tab.Click("/old")
	expectTexts(tab, ".wb-trail a", "/old", "/about", "/", "/old")
	tab.Click("/about")
	tab.WaitText("loom")
	tab.CheckAccessible()
	tab.Click("Links in")
	expectTexts(tab, "tbody tr", "/items/thread ok 200 Our team <a> line 2", "/old redirect 301 header")
	tab.CheckAccessible()
	tab.Click("/items/thread")
	tab.WaitText("<img src=x>")
	tab.Click("Links out")
	expectTexts(tab, "tbody tr", "/about ok 200 Our team <a> line 2")
	tab.Run(`location.hash = "#/crawl/" + c.id + "/page?url=/never"`)
	expect(t, tab.Text("[role=alert]"), `"/never" is not a URL of this crawl`)
}

func TestGiveMeTheData(t *testing.T) {
	tab, site := openApp(t), serve(t, shop())
	crawlByHand(tab, site.URL)
	requests := site.requests()

	tab.Click("Fields")
	tab.Fill("Name 1", "price")
	tab.Fill("Selector 1", "p[")
	tab.WaitText(`field "price" has a bad selector`)
	tab.Fill("Selector 1", ".price")
	tab.Click("Add a field")
	tab.Fill("Name 2", "item")
	tab.Fill("Selector 2", "h1")
	tab.Fill("Page to try them on", "/items/silk")
	expectTexts(tab, ".wb-facts div", "item Silk", "price $4")
	tab.Click("Apply to all pages")
	expectTexts(tab, "tbody tr", "/ Shop no match", "/items/silk Silk $4", "/items/thread Thread =1+1", "/about About no match")
	tab.CheckAccessible()
	if csv := download(tab, "CSV"); !strings.Contains(csv, "Silk,$4") {
		t.Errorf("the fields are %q", csv)
	}

	tab.Click("Search")
	tab.Fill("Search the text", "거미줄")
	expectTexts(tab, ".wb-problem :is(h2, mark)", "Silk", "거미줄")
	tab.CheckAccessible()

	tab.Click("Pages")
	tab.Fill("Filter by URL or title", "items")
	tab.Click("URL")
	tab.Text("[aria-sort=ascending]")
	tab.Click("URL")
	expectTexts(tab, urlCells, "/items/thread", "/items/silk")
	lines := strings.Split(strings.TrimSpace(download(tab, "JSON Lines")), "\n")
	if len(lines) != 2 || !strings.Contains(lines[0], `"price":["=1+1"]`) {
		t.Errorf("the filtered pages are %q", lines)
	}
	if site.requests() != requests {
		t.Errorf("the site was asked again: %v", site.Times())
	}
}

func TestComparingTwoCrawls(t *testing.T) {
	tab, site := openApp(t), serve(t, shop())
	show(tab, site.URL, "compare")
	tab.WaitText("Crawl this site again later")
	site.edit(spidertest.Site{"/gone": "<a href=/new></a>", "/new": "new", "/about": "410", "/items/thread": "sold out"})
	show(tab, site.URL, "compare")
	expectTexts(tab, "tbody td:nth-child(-n+2)", "Newly broken", "/about", "Fixed", "/gone", "Added", "/new", "Changed", "/items/thread")
	tab.CheckAccessible()
	tab.Click("Fixed")
	expectTexts(tab, "tbody a", "/gone")
	expect(t, harness.Eval[int](tab, `return (await c.compare(c)).total`), "0")
}
