package export

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

const dot = `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>`

// awkward are targets that a naive copy would give one file, or an illegal one.
var awkward = []string{
	"/n", "/n/", "/N", "/n.html", "/n?page=2", "/n?page=3", "/%ED%95%9C%EA%B8%80/%EB%AC%B8%EC%84%9C", "/con", "/a:b*c", "/100%25%23",
	"/..%2F..%2Fup", "/" + strings.Repeat("long", 100),
}

func awkwardSite() site {
	const head = `<!doctype html><link rel=stylesheet href="/style?v=1" integrity="md5-stale" crossorigin><script src=/app></script>
		<img src=/old-dot><img srcset="/dot 1x">`
	s := site{
		"/style?v=1":    {"text/css", `@import "css/more.css"; body { background: url(dot) }`},
		"/css/more.css": {"text/css", `@font-face { font-family: f; src: url(../font) } body { color: rgb(1, 2, 3); font-family: f }`},
		"/font":         {"font/woff2", "not much of a font"},
		"/app":          {"text/javascript", `window.ran = true`},
		"/dot":          {"image/svg+xml", dot},
		"/old-dot":      {"redirect", "/dot"},
		"/moved":        {"redirect", "/legacy"},
		"/legacy":       {"text/html; charset=euc-kr", head + "<title>\xc7\xd1\xb1\xdb</title>"},
	}
	home := head + `<title>Home</title><a href=/moved>한글</a>`
	for i, target := range awkward {
		s[target] = page(fmt.Sprintf("%s<title>%d</title>", head, i))
		home += fmt.Sprintf(`<a href="%s">%d</a> `, target, i)
	}
	s["/"] = page(home)
	return s
}

// expectOffline fails unless every request was for a file that is there, one of them with this ending.
func expectOffline(t *testing.T, traffic *traffic, ending string) {
	t.Helper()
	var all, failed []string
	asked := func() bool {
		return slices.ContainsFunc(all, func(url string) bool { return strings.HasSuffix(url, ending) })
	}
	// What a stylesheet names is requested when the page is first drawn, which can be after it has loaded.
	for began := time.Now(); !asked() && time.Since(began) < 30*time.Second; time.Sleep(50 * time.Millisecond) {
		more, lost := traffic.take()
		all, failed = append(all, more...), append(failed, lost...)
	}
	if len(failed) > 0 || !asked() || slices.ContainsFunc(all, func(url string) bool { return strings.HasPrefix(url, "http") }) {
		t.Errorf("of %q, these failed: %q", all, failed)
	}
}

func TestGiveMeACopy(t *testing.T) {
	tab, origin := openApp(t), harness.Serve(t, awkwardSite())
	tab.Fill("Start URL", origin)
	tab.Click("Start crawl")
	tab.Run(`await until(async () => (await (await api()).list())[0]?.state === "done")`)
	tab.Click("Export")
	root := downloadCopy(t, tab, origin)
	tab.WaitText("Saved 127.0.0.1_")

	tab.Go("about:blank")
	traffic := watchTraffic(t, tab)
	tab.Go("file://" + root + "/index.html")
	links := harness.Eval[[][2]string](tab, `return [...document.links].map((a) => [a.href, a.text])`)
	if len(links) != len(awkward)+1 {
		t.Fatalf("got the links %q", links)
	}
	for _, link := range links {
		tab.Go(link[0])
		const look = `return [document.title, getComputedStyle(document.body).color, window.ran, ...[...document.images].map((i) => i.naturalWidth)].join(" ")`
		if got := harness.Eval[string](tab, look); got != link[1]+" rgb(1, 2, 3) true 7 7" {
			t.Errorf("%s shows %q", link, got)
		}
	}
	expectOffline(t, traffic, "/font.woff2")
}

func TestCopyTakesAssetsFromOtherHostsOnRequest(t *testing.T) {
	t.Parallel()
	// A link to a loopback address is refused, so the other host has a name, and the crawl is direct.
	names := chromedp.Flag("host-resolver-rules", "MAP cdn.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	tab := harness.Launch(t, names).Open(harness.Static(t))
	cdn := harness.Serve(t, sites.CORS(site{"/far.css": {"text/css", "html { background: url(dot) }"}, "/dot": {"image/svg+xml", dot}}))
	origin := harness.Serve(t, sites.CORS(site{"/": page(`<link rel=stylesheet href=` + strings.Replace(cdn, "127.0.0.1", "cdn.test", 1) + `/far.css>`)}))
	crawl(tab, origin, nil)
	showPanel(tab)
	tab.Click("Fetch assets from other hosts")
	tab.WaitText("takes assets from other hosts too")
	tab.Run(`await c.done`)
	root := downloadCopy(t, tab, origin)

	tab.Go("about:blank")
	traffic := watchTraffic(t, tab)
	tab.Go("file://" + root + "/index.html")
	expectOffline(t, traffic, "/dot.svg")
}

func TestEveryButtonOfThePanelSavesItsFile(t *testing.T) {
	tab := openApp(t)
	crawl(tab, harness.Serve(t, site{"/": page(`<title>Home</title><h1>Silk</h1><a href=/gone>Lost</a>`)}), object{"extract": object{"heading": "h1"}})
	showPanel(tab)
	for _, c := range [][3]string{
		{"Pages as CSV", "*-pages.csv", ",heading\r\n"},
		{"Problems as CSV", "*-problems.csv", "broken,error,"},
		{"Links as JSON Lines", "*-links.jsonl", `"text":"Lost"`},
		{"Fields as JSON Lines", "*-fields.jsonl", `{"heading":["Silk"]}`},
		{"Download Markdown", "*-markdown.zip", "/index.md"},
		{"Download sitemap.xml", "sitemap.xml", "<loc>http://127.0.0.1"},
	} {
		if data := read(t, download(t, tab, c[0], c[1])); !strings.Contains(string(data), c[2]) {
			t.Errorf("%s lacks %q: %q", c[0], c[2], data)
		}
	}
	tab.CheckAccessible()
}
