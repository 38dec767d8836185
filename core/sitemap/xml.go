package sitemap

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
	"golang.org/x/net/html"
)

// maxDepth is the longest path that we look for: rss, channel, item, link.
const maxDepth = 4

// An xmlReader collects the elements at the paths that hold a URL. Going by the
// whole path is what keeps out the loc of an image or video extension.
type xmlReader struct {
	Sitemap
	prefix    string // The root's namespace prefix, which its own elements share.
	path      [maxDepth]string
	depth     int
	text      []byte // Of the element opened last.
	href, rel string // Likewise, for an Atom link.
}

// parseXML uses a lexer, not encoding/xml, which is far larger and slower, and
// refuses the bare ampersands that many sitemaps have.
func parseXML(body []byte) (Sitemap, error) {
	var r xmlReader
	lexer := xml.NewLexer(parse.NewInputBytes(body))
	for {
		var err error
		switch token, data := lexer.Next(); token {
		case xml.StartTagToken:
			err = r.open(string(lexer.Text()))
		case xml.AttributeToken:
			r.attribute(string(lexer.Text()), lexer.AttrVal())
		case xml.TextToken:
			r.text = append(r.text, unescape(data)...)
		case xml.CDATAToken:
			r.text = append(r.text, lexer.Text()...)
		case xml.EndTagToken, xml.StartTagCloseVoidToken:
			if err = r.close(); err == nil && r.depth == 0 {
				return r.Sitemap, nil
			}
		case xml.ErrorToken:
			err = fmt.Errorf("%w: its XML is cut short or malformed", ErrNotSitemap)
		}
		if err != nil {
			return Sitemap{}, err
		}
	}
}

func (r *xmlReader) open(name string) error {
	if r.depth == 0 {
		r.prefix = name[:strings.IndexByte(name, ':')+1]
		switch root := name[len(r.prefix):]; root {
		case "urlset", "sitemapindex", "rss", "feed":
		case "html", "HTML":
			return fmt.Errorf("%w: it is an HTML page", ErrNotSitemap)
		default:
			return fmt.Errorf("%w: it starts with <%.40s>, not <urlset> or <sitemapindex>", ErrNotSitemap, root)
		}
	}
	if r.depth < maxDepth {
		r.path[r.depth] = strings.TrimPrefix(name, r.prefix)
	}
	r.depth++
	r.text, r.href, r.rel = r.text[:0], "", ""
	return nil
}

func (r *xmlReader) attribute(name string, quoted []byte) {
	switch value := bytes.Trim(quoted, `"'`); name {
	case "href":
		r.href = string(unescape(value))
	case "rel":
		r.rel = string(value)
	}
}

func (r *xmlReader) close() (err error) {
	if r.depth == 0 {
		return fmt.Errorf("%w: it starts with an end tag", ErrNotSitemap)
	}
	if r.depth--; r.depth >= maxDepth {
		return nil
	}
	switch r.path {
	case [maxDepth]string{"urlset", "url", "loc"}, [maxDepth]string{"rss", "channel", "item", "link"}:
		err = r.add(&r.Pages, string(bytes.TrimSpace(r.text)))
	case [maxDepth]string{"sitemapindex", "sitemap", "loc"}:
		err = r.add(&r.Sitemaps, string(bytes.TrimSpace(r.text)))
	case [maxDepth]string{"feed", "entry", "link"}:
		if r.rel == "" || r.rel == "alternate" {
			err = r.add(&r.Pages, r.href)
		}
	}
	r.path[r.depth] = ""
	return err
}

// unescape decodes only the references that XML has. HTML's rules would turn
// the query "?a&copy=1" into "?a©=1".
func unescape(text []byte) []byte {
	if bytes.IndexByte(text, '&') < 0 {
		return text
	}
	pieces := strings.Split(string(text), "&")
	out := []byte(pieces[0])
	for _, piece := range pieces[1:] {
		name, _, ended := strings.Cut(piece, ";")
		known := name == "amp" || name == "lt" || name == "gt" || name == "quot" || name == "apos"
		if piece = "&" + piece; ended && (known || strings.HasPrefix(name, "#")) {
			piece = html.UnescapeString(piece)
		}
		out = append(out, piece...)
	}
	return out
}
