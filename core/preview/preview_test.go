package preview

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"spinneret/core/report"
	"spinneret/core/spider/spidertest"
)

const (
	css = "200\ncontent-type: text/css\n\n"
	png = "200\ncontent-type: image/png\n\n"
)

func build(t *testing.T, site spidertest.Site) string {
	t.Helper()
	return spidertest.Must(Build(t.Context(), report.New(site.Crawl(t, ""), nil), "/"))
}

func TestStoredStylesAndImagesAreInlined(t *testing.T) {
	got := build(t, spidertest.Site{
		"/": `<!doctype html><link rel=stylesheet href=/old.css media=screen><link rel="alternate stylesheet" href=/alt.css>
			<noscript><style>@Import "/c/print.css" print;</style></noscript>
			<img src=/i.png srcset="/big.png 2x"><img src=/dead.png><p style="background:url(i.png)">거미 <a href=/>home</a>`,
		"/old.css":     "301\nlocation: /c/main.css",
		"/c/main.css":  css + `@import url(base.css) layer(base) supports(display:grid) (width>1px);main{background:url(../i.png)}`,
		"/c/base.css":  css + `@import "main.css";base{}`,
		"/c/print.css": css + "print{}",
		"/alt.css":     css + "alternate{}",
		"/i.png":       png + "PNG",
		"/big.png":     png + "BIG",
	})
	for _, part := range []string{
		`<!DOCTYPE html><html><head><meta http-equiv="Content-Security-Policy"`,
		`<style media="screen">@media (width>1px){@supports (display:grid){@layer base{base{}}}}main{background:url("data:image/png;base64,UE5H")}</style>`,
		`<style>@media print{print{}}</style>`,
		`<img src="data:image/png;base64,UE5H"/><img src="data:,"/>`,
		`<p style="background:url(&#34;data:image/png;base64,UE5H&#34;)">거미 <a data-link="">home</a>`,
	} {
		if !strings.Contains(got, part) {
			t.Errorf("%s is not in:\n%s", part, got)
		}
	}
	if strings.Contains(got, "alternate") || strings.Contains(got, ticketPrefix) {
		t.Errorf("got %s", got)
	}
}

// The output is read by a bare tokenizer that takes nothing for raw text, which
// is the worst that a browser's own tree could make of it.
func TestNothingActiveSurvives(t *testing.T) {
	const far = "https://b.test/"
	for _, page := range []string{
		`<script>x</script><p onclick=x><svg onload=x><script href=FAR /></svg>`,
		`<link rel=preconnect href=FAR><link rel=dns-prefetch href=FAR><base href=FAR><meta http-equiv=refresh content="0;FAR">`,
		`<iframe src=FAR srcdoc="<a href=FAR>"></iframe><object data=FAR></object><embed src=FAR><frameset><frame src=FAR>`,
		`<a href=FAR ping=FAR>a</a><a href=#x>b</a><map><area href=FAR></map><form action=FAR><button formaction=FAR>`,
		`<svg><a xlink:href=FAR><set attributeName=href to=FAR /><animate attributeName=href values=FAR /></a><use href=FAR /></svg><math href=FAR>`,
		`<video src=FAR poster=FAR><source src=FAR><track src=FAR></video><img srcset="FAR 2x" src=FAR><body background=FAR>`,
		`<template shadowrootmode=open><link rel=preconnect href=FAR><a href=FAR>a</a></template><template><img src=FAR></template>`,
		`<link rel=stylesheet href=/breakout.css>`,
		`<noscript>&lt;link rel=preconnect href=x&gt;</noscript><xmp><link href=x></xmp><noembed><link href=x></noembed><!--><link href=x>--><plaintext><link href=x>`,
		`<form><math><mtext></form><form><mglyph><style></math><link rel=preconnect href=x><a href=x></style>`,
		`<svg><style>&lt;/style&gt;&lt;link href=x&gt;</style><p></p></svg><img src=/typed.png>`,
	} {
		got := build(t, spidertest.Site{
			"/":             strings.ReplaceAll(page, "FAR", far),
			"/breakout.css": css + `</STYLE><link rel=preconnect href=x><script>x</script>`,
			"/typed.png":    "200\ncontent-type: image/\"><link href=x>\n\nx",
		})
		if strings.Contains(got, far) {
			t.Errorf("%s keeps its URL:\n%s", page, got)
		}
		for z := html.NewTokenizer(strings.NewReader(got)); z.Next() != html.ErrorToken; z.NextIsNotRawText() {
			token := z.Token()
			active := slices.Contains([]string{"script", "link", "base", "iframe", "frame", "object", "embed", "set", "animate"}, token.Data)
			for _, a := range token.Attr {
				active = active || strings.HasPrefix(a.Key, "on") || a.Val == "refresh" || strings.HasSuffix(a.Key, "href") && (token.Data != "use" || a.Val != nothing)
			}
			if active && token.Type != html.TextToken {
				t.Errorf("%s keeps %s", page, token)
			}
		}
	}
}

func TestAPreviewIsBounded(t *testing.T) {
	site := spidertest.Site{"/": "<link rel=stylesheet href=/0.css>" + strings.Repeat("<img src=/i.png>", 100), "/i.png": png + strings.Repeat("x", 1<<20)}
	for i := range 40 { // Each sheet doubles the one before.
		site[fmt.Sprintf("/%d.css", i)] = css + fmt.Sprintf(`@import "%d.css";@import "%[1]d.css";`, i+1) + strings.Repeat(" ", 20_000)
	}
	if got := build(t, site); len(got) > 2*maxInlined {
		t.Errorf("got %d bytes", len(got))
	}
}
