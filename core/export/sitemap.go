package export

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/scope"
	"spinneret/core/weburl"
)

// limits are the most that one sitemap may hold.
type limits struct{ urls, bytes int }

func sitemapLimits() limits { return limits{50_000, 50_000_000} }

const (
	maxLocation = 2047 // The protocol's limit on a URL.
	sitemapHead = `<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<%s xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">` + "\n"
)

// planSitemap plans sitemap.xml or, if that would be too large, a ZIP of sitemaps and their index.
func (e *Export) planSitemap(ctx context.Context, most limits) error {
	entries, err := e.sitemapEntries(ctx)
	parts := splitSitemap(entries, most)
	if len(parts) == 1 {
		e.Label, e.write = Label{"sitemap.xml", "application/xml"}, func(_ context.Context, out io.Writer) error {
			_, err := sitemapFile{"urlset", entries}.WriteTo(out)
			return err
		}
		return err
	}
	e.plan("-sitemaps.zip", zipType, func(_ context.Context, out io.Writer) error {
		zip, index := newArchive(out), sitemapFile{root: "sitemapindex"}
		for i, part := range parts {
			name := fmt.Sprintf("sitemap-%d.xml", i+1)
			if err := zip.add(name, e.created(), false, sitemapFile{"urlset", part}); err != nil {
				return err
			}
			index.entries = append(index.entries, "<sitemap>"+location(e.siteOrigin()+"/"+name)+"</sitemap>\n")
		}
		if err := zip.add("sitemap.xml", e.created(), false, index); err != nil {
			return err
		}
		return zip.Close()
	})
	return err
}

// roots returns the URLs at which the start URLs' redirects end.
func (e *Export) roots() (urls []string) {
	for _, n := range e.Nodes {
		if n.Marks&crawl.Root != 0 {
			urls = append(urls, n.URL)
		}
	}
	return urls
}

func (e *Export) siteOrigin() string { return weburl.Origin(append(e.roots(), e.Summary.URL)[0]) }

// sitemapEntries returns an element for each page that a search engine may index.
func (e *Export) sitemapEntries(ctx context.Context) ([]string, error) {
	site := scope.New(e.Summary.Options.Scope)
	for _, url := range e.roots() {
		site.Add(url)
	}
	indexable := func(n *crawl.Node) bool {
		return isHTML(n) && n.Record.Status == 200 && n.Record.Flags&crawl.Unindexed == 0 && len(n.URL) <= maxLocation && site.Contains(n.URL)
	}
	ids, entries := e.where(e.pages, indexable), make([]string, len(e.Nodes))
	err := e.eachBody(ctx, ids, func(id crawl.ID, b body) error {
		n := e.Nodes[id]
		// A canonical URL that the crawl lacks is passed over: a staging site names the live one on every page.
		if other, ok := e.Lookup(canonical(n, b.data)); ok && other != id && indexable(e.Nodes[other]) {
			return nil
		}
		note, err := e.note(ctx, n.Record)
		modified := ""
		if t, err := time.Parse(time.RFC1123, note.Header.Get("last-modified")); err == nil {
			modified = "<lastmod>" + t.UTC().Format(time.RFC3339) + "</lastmod>"
		}
		entries[id] = "<url>" + location(n.URL) + modified + "</url>\n"
		return err
	})
	return slices.DeleteFunc(entries, func(entry string) bool { return entry == "" }), err
}

// canonical returns the URL that a page's head gives as its own, or "".
func canonical(n *crawl.Node, data []byte) string {
	if !bytes.Contains(data, []byte("canonical")) {
		return ""
	}
	text, _ := document.Decode(n.Record.ContentType, data)
	base := n.URL
	for z := html.NewTokenizer(bytes.NewReader(text)); z.Next() != html.ErrorToken; {
		token := z.Token()
		tag := &html.Node{Attr: token.Attr}
		isCanonical := token.Data == "link" && strings.EqualFold(attribute(tag, "rel"), "canonical")
		if token.Type == html.StartTagToken && token.Data == "body" {
			break
		} else if isCanonical || token.Data == "base" && token.Attr != nil {
			url, _ := weburl.Resolve(base, attribute(tag, "href"))
			if base = url.Href; isCanonical {
				return base
			}
		}
	}
	return ""
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

var xmlEscaper = strings.NewReplacer("&", "&amp;", "'", "&apos;", `"`, "&quot;", "<", "&lt;", ">", "&gt;")

func location(url string) string { return "<loc>" + xmlEscaper.Replace(url) + "</loc>" }

// splitSitemap deals entries into as few files as the limits allow. There is at least one.
func splitSitemap(entries []string, most limits) (parts [][]string) {
	const frame = len(sitemapHead) + len("urlset</urlset>\n")
	start, size := 0, frame
	for i, entry := range entries {
		if i-start == most.urls || size+len(entry) > most.bytes {
			parts, start, size = append(parts, entries[start:i]), i, frame
		}
		size += len(entry)
	}
	return append(parts, entries[start:])
}

type sitemapFile struct {
	root    string
	entries []string
}

func (f sitemapFile) WriteTo(out io.Writer) (int64, error) {
	n, err := fmt.Fprintf(out, sitemapHead+"%s</%[1]s>\n", f.root, strings.Join(f.entries, ""))
	return int64(n), err
}
