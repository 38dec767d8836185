package crawl

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"spinneret/core/crawl"
	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

func waitState(tab *harness.Page, state string) {
	tab.Run(`await until(() => document.querySelector(".crawl-title .badge")?.innerText === args[0])`, state)
}

// shown describes the crawl that the page is showing.
func shown(tab *harness.Page) outcome {
	return harness.Eval[outcome](tab, `const c = await (await api()).open(location.hash.split(/[/?]/)[2]);`+describe)
}

func TestTheDemoNeedsNoRelayAndStaysInside(t *testing.T) {
	t.Parallel()
	app := harness.Static(t)
	tab := harness.Launch(t).Open(app)
	tab.WaitText("No crawls yet")
	tab.Click("Options")
	tab.CheckAccessible()
	tab.Click("Try the demo site")
	waitState(tab, "Done")
	tab.CheckAccessible()
	got := shown(tab)
	if got.Summary.Pages < 140 || got.Summary.Verdicts[crawl.Broken] == 0 || got.Summary.Outside != 0 {
		t.Errorf("%+v", got.Summary)
	}
	for _, page := range got.Pages {
		if !strings.HasPrefix(page.URL, app+"dist/demo/") {
			t.Errorf("left the demo for %s", page.URL)
		}
	}

	tab.Click("Crawl")
	tab.Fill("Start URL", harness.Serve(t, html("")))
	tab.Click("Start crawl")
	tab.WaitText("CORS is the likely cause")
}

func TestTypeWatchPauseComeBackResumeAndDelete(t *testing.T) {
	tab := openApp(t)
	site, size := slowSite()
	app := harness.Eval[string](tab, `return location.href`)
	tab.Fill("Start URL", "not a url")
	tab.Click("Start crawl")
	tab.WaitText(`"not a url" is not a web address`)
	tab.Fill("Start URL", " "+strings.Replace(harness.Serve(t, site), "http://127.0.0.1", "localhost", 1))
	tab.Click("Options")
	tab.Fill("Requests at once", "2")
	tab.Click("Start crawl")
	tab.WaitText("Page 3")
	tab.Click("Pause")
	waitState(tab, "Paused")
	tab.Click("Resume")
	waitState(tab, "Running")

	tab.Go("about:blank")
	tab.Go(app)
	tab.Click("Resume")
	waitState(tab, "Running")
	tab.Click("Cancel")
	waitState(tab, "Cancelled")
	tab.Click("Resume")
	waitState(tab, "Done")
	shown(tab).expectWhole(t, size)

	tab.Click("Crawl")
	tab.WaitText("300 pages")
	tab.CheckAccessible()
	tab.Click("Delete")
	tab.Click("Delete for good")
	tab.WaitText("No crawls yet")
}

func TestNoticesOfferTheirRemedy(t *testing.T) {
	tab, outside := openApp(t), ""
	origin := harness.Serve(t, routes{
		"/robots.txt": html("user-agent: *\ndisallow: /"), "/docs/": html(`<a href=/gone>a</a>`),
		"/moved": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, outside, http.StatusFound) },
	})
	outside = harness.Serve(t, html("<title>Elsewhere</title>"))
	tab.Run(`location.hash = "#/crawl?scope=folder&url=" + args[0]`, origin+"/docs/")
	tab.WaitText("What to crawl")
	tab.Click("Start crawl")
	tab.Click("It’s my site")
	tab.WaitText("1 external link has not been checked")
	tab.Click("Check")
	tab.Run(`await until(async () => (await (await api()).list())[0].verdicts.broken === 1)`)

	tab.Run(`location.hash = "#/crawl?robots=false&url=" + args[0]`, origin+"/moved")
	tab.Click("Start crawl")
	tab.Click("Start from the new URL")
	tab.Click("Start crawl")
	tab.WaitText("Elsewhere")
}

func TestALinkCarriesSettingsButNoLoginAndAResumeAsksForIt(t *testing.T) {
	tab := openApp(t)
	site := sites.Record(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "secret" {
			w.WriteHeader(http.StatusForbidden)
		}
		html(`<a href=/next>a</a>`)(w, r)
	}))
	origin := harness.Serve(t, site)
	tab.Fill("Start URL", strings.Replace(origin, "//", "//me:secret@", 1))
	tab.Click("Options")
	tab.Fill("Page limit", "1")
	tab.Fill("Headers", "X-Key: secret")
	tab.Click("Copy a link")
	tab.WaitText("starts nothing")
	link := harness.Eval[string](tab, `return location.href`)
	tab.Go("about:blank")
	tab.Go(link)
	tab.WaitText("No crawls yet")
	tab.WaitText("Page limit")
	if filled := harness.Eval[string](tab, `return document.forms[0].url.value + " " + document.forms[0].maxPages.value`); filled != origin+"/ 1" || strings.Contains(link, "secret") || len(site.Times()) > 0 {
		t.Fatalf("%s filled in %q, and requested %v", link, filled, site.Times())
	}

	tab.Fill("Headers", "X-Key: secret")
	tab.Click("Start crawl")
	waitState(tab, "At its limit")
	link = harness.Eval[string](tab, `return location.href`)
	tab.Go("about:blank")
	tab.Go(link)
	tab.Click("Resume")
	tab.WaitText("needs its login again")
	tab.Fill("Headers", "X-Key: secret")
	tab.Click("Go on")
	waitState(tab, "Done")
	shown(tab).expectWhole(t, 2)
}

func TestStartURLsFromAFile(t *testing.T) {
	tab, origin := openApp(t), harness.Serve(t, html(""))
	file := filepath.Join(t.TempDir(), "urls.csv")
	if err := os.WriteFile(file, []byte("\uFEFFName;Address\r\nOne;"+origin+"/1\r\n\r\nTwo;\""+origin+"/2\"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	tab.Do(chromedp.SetUploadFiles("form input[type=file]", []string{file}))
	tab.WaitText("Found 2 start URLs")
	tab.Click("Start crawl")
	waitState(tab, "Done")
	shown(tab).expectWhole(t, 2)
}

func TestWhereTheAppCannotRunItSaysWhatToDo(t *testing.T) {
	t.Parallel()
	browser, app := harness.Launch(t), harness.Static(t)
	browser.Open("file://" + filepath.Join(harness.Root(), "www/index.html")).WaitText("cannot run from a file")
	for missing, words := range map[string]string{"WebAssembly": "needs WebAssembly", "indexedDB": "keeps crawls in IndexedDB"} {
		tab := browser.Open("about:blank")
		tab.Command("Page.addScriptToEvaluateOnNewDocument", object{"source": "delete window." + missing})
		tab.Go(app)
		tab.WaitText(words)
	}
}
