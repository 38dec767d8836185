package document

import (
	"reflect"
	"strings"
	"testing"

	"spinneret/core/weburl"
)

// localize replaces every link but those named "keep".
func localize(url weburl.URL, _ Link) (string, bool) {
	name := strings.TrimPrefix(url.Href, "http://site.test/dir/")
	return strings.TrimSuffix("L/"+name+"#"+url.Fragment, "#"), !strings.HasSuffix(name, "keep")
}

func TestRewrite(t *testing.T) {
	const utf8 = "<meta charset=utf-8>"
	for _, c := range [][3]string{
		{"text/html", utf8 + "<A Class=x HREF = a#f\r\n>&eacute;</A><a href='keep'><a href>", utf8 + "<A Class=x HREF=\"L/a#f\"\r\n>&eacute;</A><a href='keep'><a href=\"L/page.html\">"},
		{"text/html", utf8 + `<img srcset="a 1x,keep 2x" src=b?x&amp;y crossorigin>`, utf8 + `<img srcset="L/a 1x,keep 2x" src="L/b?x&amp;y">`},
		{"text/html", utf8 + `<script integrity=x src=a></script><script integrity=x src=keep></script>`, utf8 + `<script src="L/a"></script><script integrity=x src=keep></script>`},
		{"text/html", utf8 + `<base href=sub/ target=_top><a href=a><a href=keep>`, utf8 + `<base target=_top><a href="L/sub/a"><a href="http://site.test/dir/sub/keep">`},
		{"text/html", utf8 + `<style>@import 'a';p>q{b:url(b)}</style><p style=b:url(c)>`, utf8 + `<style>@import "L/a";p>q{b:url("L/b")}</style><p style="b:url(&quot;L/c&quot;)">`},
		{"text/html", utf8 + `<svg><style><![CDATA[p>q{b:url(a)}]]></style>`, utf8 + `<svg><style>p&gt;q{b:url(&quot;L/a&quot;)}</style>`},
		{"text/html", utf8 + `<meta http-equiv=refresh content="0; url='a'">`, utf8 + `<meta http-equiv=refresh content="0; url=L/a">`},
		{"text/html", "<!doctype html><html><head><title>é", `<!doctype html><html><head><meta charset="utf-8"/><title>é`},
		{"text/html", "<!doctype html><p>é", `<!doctype html><meta charset="utf-8"/><p>é`},
		{"text/html", "<p>é", "\uFEFF<p>é"},
		{"text/html", "<head><meta charset=latin1><p>\xe9", `<head><meta charset="utf-8"/><p>é`},
		{xhtmlType, "<?xml encoding='latin1'?><html>\xe9</html>", `<?xml encoding='UTF-8'?><html><meta charset="utf-8"/>é</html>`},
		{"text/css", "@charset \"latin1\";/*\xe9*/p{b:url(a)}", `@charset "UTF-8";/*é*/p{b:url("L/a")}`},
		{"text/css", `p{b:url(keep)}`, `p{b:url(keep)}`},
		{"image/png", "\x89PNG", "\x89PNG"},
	} {
		if got := Rewrite(Input{URL: pageURL, ContentType: c[0], Body: []byte(c[1])}, localize); string(got) != c[2] {
			t.Errorf("%q\n got %q\nwant %q", c[1], got, c[2])
		}
	}
}

// checkRewrite puts a hostile reference in the place of every link. The page
// must then read as before, but for where its links lead.
func checkRewrite(t *testing.T, body string) {
	const hostile = `//new.test/"'></style>&amp;)`
	_, before := read(t, "text/html", body)
	var visited []Link
	out := Rewrite(Input{URL: pageURL, ContentType: "text/html", Body: []byte(body)}, func(_ weburl.URL, link Link) (string, bool) {
		visited = append(visited, link)
		return hostile, true
	})
	if !reflect.DeepEqual(visited, before.Links) {
		t.Fatalf("%q: Rewrite saw %+v, and Read %+v", body, visited, before.Links)
	}
	result, after := read(t, "text/html", string(out))
	want, _ := weburl.Resolve(pageURL, hostile)
	changed := 0
	for _, link := range after.Links {
		if result.Targets[link.Target].URL == want.Href {
			changed++
		}
	}
	if changed != len(before.Links) || !reflect.DeepEqual(after.Anchors, before.Anchors) {
		t.Fatalf("%q became %q", body, out)
	}
}

func TestRewriteChangesOnlyLinks(t *testing.T) {
	pages := soup()
	for seed := range 2000 {
		checkRewrite(t, pages.Example(seed))
	}
}

func FuzzRewrite(f *testing.F) {
	f.Add(`<head><base href=/><meta charset=latin1><img crossorigin src=a style="b:url(c)"><style>@import "d"</style>`)
	f.Fuzz(checkRewrite)
}
