package document

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spinneret/core/wire"
)

const pageURL = "http://site.test/dir/page.html"

// read also checks that the skim makes no difference to the page.
func read(t *testing.T, contentType, body string) (Result, Outline) {
	t.Helper()
	checkSkim(t, NewReader(), body)
	result, err := NewReader().Read(Input{URL: pageURL, ContentType: contentType, Body: []byte(body)})
	if err != nil {
		t.Fatal(err)
	}
	outline, err := DecodeOutline(result.Outline)
	if err != nil {
		t.Fatal(err)
	}
	return result, outline
}

// targets spells out a result's targets: ">" before a navigation, "+" before an asset, "#" after one with a fragment to check.
func targets(result Result) string {
	var all []string
	for _, target := range result.Targets {
		text := strings.TrimPrefix(strings.TrimPrefix(target.URL, "http://site.test"), "/dir/")
		if target.Roles&Asset != 0 {
			text = "+" + text
		}
		if target.Roles&Navigation != 0 {
			text = ">" + text
		}
		if target.Roles&Fragment != 0 {
			text += "#"
		}
		all = append(all, text)
	}
	return strings.Join(all, " ")
}

func TestLinksInHTML(t *testing.T) {
	for _, c := range [][2]string{
		{`<A HREF=a href=no><area href=" b "><iframe src=c><a href=no></iframe><frame src=d>`, ">a >b >c >d"},
		{`<img src=a srcset="b 1x, c 2x"><source src=d srcset=e><video src=f poster=g><audio src=h><track src=i>`, "+a +b +c +d +e +f +g +h +i"},
		{`<script src=a></script><embed src=b><object data=c><input type=IMAGE src=d><body background=e><image src=f>`, "+a +b +c +d +e +f"},
		{`<link rel="Shortcut Icon" href=a><link rel="alternate stylesheet" href=b><link rel=next href=c><link rel=preload imagesrcset="d 1x">`, "+a +b >c +d"},
		{`<link rel=preconnect href=no><link rel=dns-prefetch href=no><link rel=prefetch href=no><link rel=pingback href=no><link href=no>`, ""},
		{`<form action=no><input src=no formaction=no><button formaction=no><div href=no src=no><a ping=no>`, ""},
		{`<meta http-equiv=Refresh content="0; URL='a'"><meta name=refresh content="0;no"><meta http-equiv=refresh content=5>`, ">a"},
		{`<p style="c:rgb(0);b:URL(a)" style="b:url(no)"><p style="c:rgb(0)" style="b:url(no)"><p style='b:-webkit-image-SET("b")'>`, "+a +b"},
		{`<style>@import "a";p{b:url(b&amp;)}</style><p style="b:url(&quot;c&quot;)">`, "+a +b&amp; +c"},
		{`<a href="mailto:a@b"><a href="javascript:x()"><a href="http://["><img src="data:,"><img src=""><img src=#x>`, ""},
		{`<a href=a#x><img src=a><a href=./a><a href="//me:pw@site.test/dir/a">`, ">+a#"},
		{`<a href=a#><a href=a#ToP><a href="a#:~:text=x"><a href=a#/r><a href=a#!r><a href=a#%74op><img src=b#x>`, ">a +b"},
		{`<a href="#x:~:text=y"><a href="?a&copy=1&amp;b">`, ">page.html# >page.html?a&copy=1&b"},
		{`<a href=a><base target=x><base href=/v2/><base href=/v3/><a href=#f>`, ">/v2/a >/v2/#"},
		{`<base href="http://["><a href=a>`, ">a"},
		{`<base href="javascript:"><a href=a>`, ">a"},
		{`<base href="ftp://h/"><a href=no><a href="http://site.test/a">`, ">/a"},
		{`<!-- <a href=no> --><script>"<a href=no>"</script><textarea><a href=no></textarea><noscript><a href=a></noscript>`, ">a"},
		{`<script><!-- <script></script><a href=no> --></script><a href=a><plaintext><a href=no>`, ">a"},
		{`<template><template></template><base href=/no/><a href=no></template><template shadowrootmode=open><a href=a></template>`, ">a"},
		{`<svg><use href=a#i xlink:href=no /><use href=#i /><image xlink:href=b /><a href=c></a><base href=/no/></svg>`, "+a +b >c"},
		{`<svg><style/><script/><title/><![CDATA[ > <a href=no> ]]><style><![CDATA[p{b:url(a)}]]></style></svg><a href=b>`, "+a >b"},
		{`<svg><foreignObject><iframe src=a><a href=no></iframe></foreignObject><image href=b>`, ">a +b"},
		{`<div><svg><path></div><script src=a>"<a href=no>"</script>`, "+a"},
		{`<script src=a /><a href=no>`, "+a"},
		{`<a href=a><a href="no`, ">a"},
	} {
		if result, _ := read(t, "text/html", c[0]); targets(result) != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], targets(result), c[1])
		}
	}
}

func TestXHTMLElementsCanCloseThemselves(t *testing.T) {
	result, _ := read(t, xhtmlType, `<title>T &amp; U</title><script src="a"/><script><![CDATA[ 1>0; "<a href='no'>" ]]></script><a href="b"/>`)
	if targets(result) != "+a >b" || result.Title != "T & U" {
		t.Errorf("got %s, titled %q", targets(result), result.Title)
	}
}

func TestLinksInCSS(t *testing.T) {
	for _, c := range [][2]string{
		{`@IMPORT /**/ "a" screen; @import url(b) supports(x:url(no)); p{content:"no"; b:URL( 'c' ), url( d )}`, "+a +b +c +d"},
		{`/* url(no) */ p{content:"url(no)"; b:url(data:,x); fill:url(#no); c:url(); d:url(no no); e:myurl(no)}`, ""},
		{`@namespace s url(no); @supports (b:url(no)) { p{b:url(a)} } @font-face{src:local("no"),url(b?#x) format("no")}`, "+a +b?"},
		{`p{b:image-set("a" 1x, url(b) 2x, "c" type("no")); c:-webkit-image-set('d' 1x); content:"no"}`, "+a +b +c +d"},
		{`p{b:url(a\)\62 \63); c:url("d\"\` + "\n" + `e")} p{b:url(f`, "+a)bc +d%22e +f"},
	} {
		if result, _ := read(t, "text/css", c[0]); targets(result) != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], targets(result), c[1])
		}
	}
}

func TestOutline(t *testing.T) {
	_, got := read(t, "text/html", `<h1 id=top1 name=no>
		<a name=old href="a#é"> One <b>&amp;</b>
		two<br>three</a> after
		<a href=b><img src=c alt="A  cat"></a><a href=a aria-label=Close></a>
		<style
		>p{}
		q{b:url(c)}</style><template><p id=no></template><svg id=s></svg>
		<a href=b>`+strings.Repeat("거", 100))
	want := Outline{
		Links: []Link{
			{0, Navigation | Fragment, "%C3%A9", "a", "One & two three", 2},
			{1, Navigation, "", "a", "A cat", 4},
			{2, Asset, "", "img", "A cat", 4},
			{0, Navigation, "", "a", "Close", 4},
			{2, Asset, "", "style", "", 7},
			{1, Navigation, "", "a", strings.Repeat("거", maxText/3) + "…", 8},
		},
		Anchors: []string{"top1", "old", "s"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestTitlesAndEncodings(t *testing.T) {
	const spider = "<title>\xb0\xc5\xb9\xcc</title>" // In EUC-KR.
	filler := "<!--" + strings.Repeat(" ", 2000) + "-->"
	for _, c := range [][3]string{
		{"", "<svg><title>no</title></svg><title>\n A  <b> &lt; </title><title>no</title>", "A <b> <"},
		{"; charset=windows-1252", "\uFEFF<title>거미</title>", "거미"},
		{"", "\xff\xfe<\x00t\x00i\x00t\x00l\x00e\x00>\x00\x70\xac", "거"},
		{`;Charset="EUC-KR";`, "<meta charset=utf-8>" + spider, "거미"},
		{"; charset=nonsense", "<meta charset=nonsense><META CHARSET=euc-kr>" + spider, "거미"},
		{"", spider + filler + `<meta content="text/html; charset = 'euc-kr'" http-equiv=Content-Type>`, "거미"},
		{"", `<?xml version="1.0" encoding="euc-kr"?>` + spider, "거미"},
		{"", "<!-- <meta charset=euc-kr> --><meta content='charset=euc-kr'><title>caf\xe9</title>", "café"},
		{"", filler + "<title>거미</title>", "거미"},
		{"", "<meta charset=utf-16><title>é\xff</title>", "é\uFFFD"},
	} {
		if result, _ := read(t, "text/html"+c[0], c[1]); result.Title != c[2] {
			t.Errorf("%q: got %q", c[:2], result.Title)
		}
	}
}

func TestEncodingReachesQueriesOfPagesOnly(t *testing.T) {
	page, _ := read(t, "text/html; charset=latin1", "<a href='\xe9?\xe9'>")
	sheet, _ := read(t, "text/css", "@charset \"euc-kr\"; p{b:url(?\xb0\xc5)}")
	if got := targets(page) + " " + targets(sheet); got != ">%C3%A9?%E9 +page.html?%EA%B1%B0" {
		t.Errorf("got %s", got)
	}
}

func TestRobotsMeta(t *testing.T) {
	result, _ := read(t, "text/html", `<meta name=otherbot content=noindex><meta name=ROBOTS content=NoFollow>`)
	if !result.NoFollow || result.NoIndex {
		t.Errorf("got %+v", result)
	}
}

func TestShell(t *testing.T) {
	const script = "<script src=app.js></script>"
	prose := strings.Repeat("Words to read. ", 10)
	for page, want := range map[string]bool{
		"<link rel=canonical href=/><a href=#main>Skip</a><div id=root>Loading…</div><noscript>" + prose + "</noscript>" + script: true,
		"<p>Short": false,
		"<script type=application/json></script>": false,
		script + prose:           false,
		script + "<a href=next>": false,
	} {
		if result, _ := read(t, "text/html", page); result.Shell != want {
			t.Errorf("%s: Shell is %t", page, result.Shell)
		}
	}
}

func TestKindOf(t *testing.T) {
	for c, want := range map[[2]string]Kind{
		{"TEXT/HTML ; charset=x", ""}:          HTML,
		{xhtmlType, ""}:                        HTML,
		{"text/plain, text/css", ""}:           CSS,
		{"text/plain", "<html>"}:               Other,
		{"application/octet-stream", "<html>"}: Other,
		{"", "\n<!DOCTYPE HTML>"}:              HTML,
		{"*/*", "<a href=x>"}:                  HTML,
		{"", "<abbr>"}:                         Other,
		{"", ""}:                               Other,
	} {
		if got := KindOf(c[0], []byte(c[1])); got != want {
			t.Errorf("%q: got %d", c, got)
		}
	}
}

func TestHasAnchor(t *testing.T) {
	anchors := map[string]struct{}{"é": {}, "a%20b": {}, "Case": {}}
	for fragment, want := range map[string]bool{
		"%C3%A9": true, "a%20b": true, "Case:~:text=x": true, "TOP": true, "": true, "case": false, "no:~:text=x": false,
	} {
		if HasAnchor(anchors, fragment) != want {
			t.Errorf("%q: got %t", fragment, !want)
		}
	}
}

func TestAPageTooDeepForATreeKeepsItsLinks(t *testing.T) {
	in := Input{URL: pageURL, ContentType: "text/html", Fields: map[string]string{"f": "a"}}
	in.Body = []byte(strings.Repeat("<div>", 600) + "<a href=a>x</a>")
	result, err := NewReader().Read(in)
	if err != nil || targets(result) != ">a" || result.Data["f"] == nil {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestALongBaseCannotFillTheMemory(t *testing.T) {
	const base = 1 << 20
	page := fmt.Appendf(nil, "<base href=/%s/>", strings.Repeat("a", base))
	for i := range maxTargetBytes/base + 1 {
		page = fmt.Appendf(page, "<a href=%d>", i)
	}
	if _, err := NewReader().Read(Input{URL: pageURL, ContentType: "text/html", Body: page}); !errors.Is(err, ErrTooManyLinks) {
		t.Errorf("got %v", err)
	}
}

func TestAResultOutlivesItsBodyAndSurvivesTheWire(t *testing.T) {
	const page = `<title>T</title><meta name=robots content=none><a id=i href="http://h/a#f">text</a>`
	in := Input{URL: pageURL, ContentType: "text/html", Body: []byte(page), Fields: map[string]string{"f": "a@id", "none": "p"}}
	reader := NewReader()
	result, _ := reader.Read(in)
	var w wire.Writer
	result.Encode(&w)

	copy(in.Body, bytes.ToUpper(in.Body))
	if other, _ := reader.Read(in); other.Data["f"][0] != "I" {
		t.Errorf("got fields %q", other.Data)
	}
	r := wire.NewReader(w.Buf)
	if got := DecodeResult(r); r.Err() != nil || r.More() || !reflect.DeepEqual(got, result) {
		t.Errorf("got %+v, want %+v", got, result)
	}
	for n := 1; n < len(result.Outline); n++ {
		if _, err := DecodeOutline(result.Outline[:n]); err == nil {
			t.Errorf("an outline cut to %d bytes was accepted", n)
		}
	}
}

// BenchmarkSmallPages reads the pages of a large generated site, whose links are mostly distinct.
func BenchmarkSmallPages(b *testing.B) {
	var pages []Input
	for page := range 100 {
		body := fmt.Appendf(nil, "<!doctype html><title>Page %d</title><p>%s<ul>", page, strings.Repeat("Some words. ", 100))
		for link := range 20 {
			body = fmt.Appendf(body, "<li><a href=\"/p/%d.html\">Page %[1]d</a>\n", 20*page+link)
		}
		pages = append(pages, Input{URL: pageURL, ContentType: "text/html; charset=utf-8", Body: slices.Clip(body)})
	}
	b.ReportAllocs()
	reader := NewReader()
	for i := 0; b.Loop(); i++ {
		if result, _ := reader.Read(pages[i%len(pages)]); len(result.Targets) != 20 {
			b.Fatal(result)
		}
	}
}
