package document

import (
	"bytes"
	"errors"
	"maps"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding"

	"spinneret/core/fields"
	"spinneret/core/robots"
	"spinneret/core/weburl"
)

// A Reader reads one document after another, reusing its buffers. It is not
// safe for concurrent use.
type Reader struct {
	skimmer  skimmer
	page     page
	resolver weburl.Resolver
	outline  outlineWriter

	spec   map[string]string
	fields *fields.Set // Compiled from spec.

	readsEverything bool // Turns the skim off, for Rewrite and for tests to compare with.
}

// NewReader returns a Reader with empty buffers.
func NewReader() *Reader { return &Reader{} }

// Read finds a document's links, anchors, title and fields. Any bytes are a
// document, so it fails only if Input.Fields does not compile. The result shares
// no memory with the body or the Reader, and is empty for a response of kind Other.
func (r *Reader) Read(in Input) (Result, error) {
	if err := r.compile(in.Fields); err != nil {
		return Result{}, err
	}
	kind := KindOf(in.ContentType, in.Body)
	if kind == Other {
		return Result{}, nil
	}
	text, queries := r.scan(in, kind)
	r.outline.reset(r.page.elements)
	result := Result{
		Title:   string(endWords(r.page.title, maxTitle)),
		Targets: r.resolve(in.URL, text, queries, func(i int, link *Link) { r.outline.link(link, r.page.references[i].element) }),
	}
	for _, anchor := range r.page.anchors {
		r.outline.anchor(r.page.strings[anchor.start:anchor.end])
	}
	result.Outline = r.outline.finish()
	result.NoFollow, result.NoIndex = robots.Directives(r.page.directives)
	result.Shell = r.page.hasScript && !r.leadsElsewhere(in.URL) && !hasProse(text)
	if kind == HTML && r.fields != nil {
		// A page nested too deeply for a tree has empty fields, and keeps its links.
		result.Data, _ = r.fields.Extract(text)
	}
	return result, nil
}

func (r *Reader) compile(spec map[string]string) error {
	if len(spec) == 0 {
		r.spec, r.fields = nil, nil
	} else if !maps.Equal(spec, r.spec) {
		set, err := fields.Compile(spec)
		if err != nil {
			return err
		}
		r.spec, r.fields = maps.Clone(spec), set
	}
	return nil
}

// scan decodes a document and fills r.page from it.
func (r *Reader) scan(in Input, kind Kind) (text []byte, queries encoding.Encoding) {
	text, _, queries = decode(in.ContentType, in.Body)
	r.page.reset()
	if kind == CSS {
		r.page.readCSS(text)
		return text, nil // A stylesheet's URLs are always in UTF-8.
	}
	if xml := isXHTML(in.ContentType); xml || r.readsEverything {
		r.page.tokens.reset(text, xml)
	} else {
		r.skimmer.skim(text)
		r.page.tokens.reset(r.skimmer.out, false)
		r.page.tokens.notes, r.page.tokens.texts = r.skimmer.notes, r.skimmer.texts
	}
	r.page.readHTML()
	return text, queries
}

// resolve turns the page's references into links. It calls visit, with the
// index of the reference, for each that leads to an http(s) URL.
func (r *Reader) resolve(url string, text []byte, queries encoding.Encoding, visit func(int, *Link)) []Target {
	p := &r.page
	r.setBase(url, queries)
	var (
		strings       = string(p.strings)
		targets       targetSet
		link          Link
		line, counted = 1, 0
	)
	for i := range p.references {
		ref := &p.references[i]
		rest, fragment := weburl.CutFragment(strings[ref.ref.start:ref.ref.end])
		target := targets.find(rest, &r.resolver)
		if target < 0 {
			continue
		}
		line, counted = line+countLines(text[counted:ref.offset]), ref.offset
		link = Link{
			Target: target, Role: ref.role, Fragment: fragment, Element: p.elements[ref.element],
			Text: strings[ref.text.start:ref.text.end], Line: line + ref.below,
		}
		if link.Role == Navigation && namesAnchor(fragment) {
			link.Role |= Fragment
		}
		targets.list[target].Roles |= link.Role
		visit(i, &link)
	}
	return targets.list
}

func (r *Reader) setBase(url string, queries encoding.Encoding) {
	r.resolver.Reset(url, queries)
	if !r.page.hasBase {
		return
	}
	href := bytes.TrimLeft(r.page.base, spaces)
	switch base, err := r.resolver.Resolve(string(href)); {
	case err == nil:
		r.resolver.Reset(base.Href, queries)
	case errors.Is(err, weburl.ErrScheme) && !hasPrefixFold(href, "data:") && !hasPrefixFold(href, "javascript:"):
		r.resolver.Reset("", queries) // Under ftp: or file:, no relative link is http.
	}
}

// A targetSet numbers a document's distinct targets.
type targetSet struct {
	list  []Target
	index map[string]int // By reference and by URL: a URL is a reference to itself.
}

// find returns the number of the target that ref leads to, or -1.
func (s *targetSet) find(ref string, resolver *weburl.Resolver) int {
	if i, ok := s.index[ref]; ok {
		return i
	}
	u, err := resolver.Resolve(ref)
	if err != nil {
		return -1
	}
	if s.index == nil {
		s.index = map[string]int{}
	}
	i, ok := s.index[u.Href]
	if !ok {
		i = len(s.list)
		s.list = append(s.list, Target{URL: u.Href})
		s.index[u.Href] = i
	}
	s.index[ref] = i
	return i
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
