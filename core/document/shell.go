package document

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"spinneret/core/weburl"
)

// isShell reports whether the page just read is drawn by JavaScript. The dear test comes last.
func (r *Reader) isShell(url string, text []byte) bool {
	return r.page.hasScript && !r.leadsElsewhere(url) && !hasProse(text)
}

// leadsElsewhere reports whether the page has a link, frame or refresh to
// another page of its site. A link element does not count: shells have those too.
func (r *Reader) leadsElsewhere(url string) bool {
	for _, ref := range r.page.references {
		if ref.role != Navigation || r.page.elements[ref.element] == "link" {
			continue
		}
		u, err := r.resolver.Resolve(string(r.page.strings[ref.ref.start:ref.ref.end]))
		if err == nil && u.Href != url && (weburl.Host(u.Href) == weburl.Host(url) || r.page.elements[ref.element] == "meta") {
			return true
		}
	}
	return false
}

// hasProse reports whether a page shows more than a word or two like "Loading…"
// when scripts are on.
func hasProse(text []byte) bool {
	const enough = 50
	var t tokens
	var words []byte
	hidden := 0
	for t.reset(text, false); len(words) <= enough; {
		kind := t.next()
		hides := t.tag.atom == atom.Noscript || t.tag.atom == atom.Template
		switch {
		case kind == html.ErrorToken:
			return false
		case kind == html.StartTagToken && hides:
			hidden++
		case kind == html.EndTagToken && hides && hidden > 0:
			hidden--
		case kind == html.TextToken && hidden == 0 && t.inside == 0:
			words = appendWords(words, t.Text(), enough)
		}
	}
	return true
}
