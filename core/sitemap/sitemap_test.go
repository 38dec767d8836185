package sitemap

import (
	"bytes"
	"compress/gzip"
	"reflect"
	"strings"
	"testing"
)

func zipped(text string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func TestEveryFormGivesTheSamePages(t *testing.T) {
	const one, two = "http://a.test/?x&copy=1", "http://a.test/é"
	const urlset = `<?xml version="1.0"?><?xml-stylesheet href="s.xsl"?><!-- <loc>no</loc> -->
		<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
		<url><loc> http://a.test/?x&amp;copy=1
		</loc><image:image><image:loc>http://a.test/i.png</image:loc></image:image><xhtml:link href="no"/></url>
		<url><image xmlns="i"><loc>no</loc></image><loc>http://a.test/&#xE9;</loc></url><url><loc/></url></urlset>`
	for name, body := range map[string]string{
		"XML":      urlset,
		"BOM":      "\uFEFF\n" + urlset,
		"gzip":     zipped(urlset),
		"prefixed": "<s:urlset><s:url><s:loc>" + one + "</s:loc></s:url><s:url><s:loc><![CDATA[" + two + "]]></s:loc></s:url></s:urlset>",
		"text":     "\uFEFF" + one + "\r\n\r\n# note\n " + two,
		"RSS":      "<rss><channel><link>no</link><item><link>" + one + "</link></item><item><link>" + two + "</link></item></channel></rss>",
		"Atom":     `<feed><entry><link href="` + one + `"/><link rel="edit" href="no"/></entry><entry><link href='` + two + `'/></entry></feed>`,
	} {
		if got, err := Parse([]byte(body)); err != nil || !reflect.DeepEqual(got, Sitemap{Pages: []string{one, two}}) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestIndex(t *testing.T) {
	got, err := Parse([]byte("<sitemapindex><sitemap><loc>/1.xml.gz</loc><lastmod>2020</lastmod></sitemap></sitemapindex>"))
	if err != nil || !reflect.DeepEqual(got, Sitemap{Sitemaps: []string{"/1.xml.gz"}}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAFullSitemapIsAccepted(t *testing.T) {
	if got, err := Parse([]byte(strings.Repeat("http://a.test/\n", MaxURLs))); len(got.Pages) != MaxURLs {
		t.Errorf("got %d pages, %v", len(got.Pages), err)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for _, c := range [][2]string{
		{"<!DOCTYPE html><html><a href=x>", "HTML page"},
		{"<Error><Code>AccessDenied</Code></Error>", "<Error>"},
		{"Not found", "lists no URL"},
		{"<urlset><url><loc>http://a.te", "cut short"},
		{zipped("http://a.test/")[:20], "gzip"},
		{zipped(strings.Repeat(" ", MaxSize+1)), "50 MB"},
		{"<urlset>" + strings.Repeat("<url><loc>x</loc></url>", MaxURLs+1) + "</urlset>", "50,000 URLs"},
	} {
		if _, err := Parse([]byte(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.40q: got %v", c[0], err)
		}
	}
}
