package document

import (
	"bytes"
	"math"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"spinneret/core/robots"
)

// The most bytes kept of a link's text and of a title.
const (
	maxText  = 160
	maxTitle = 1000
)

// A span is a range of bytes.
type span struct{ start, end int }

// A reference is a link as written. It cannot be resolved on sight, because a
// base element also applies to the links before it.
type reference struct {
	ref, text span // In page.strings.
	element   int  // Index into page.elements.
	role      Role
	offset    int // In the source, of the tag or text that holds it.
	below     int // How many lines below that it is.
}

// A page is what one pass over a document finds. Its buffers serve one document after another.
type page struct {
	references []reference
	anchors    []span
	strings    []byte // One allocation for all, where there would be three a link.
	elements   []string

	title, base       []byte
	hasTitle, hasBase bool
	hasScript         bool
	directives        []string

	tokens    tokens
	matches   []match
	inTitle   bool
	templates int // How many inert templates are open.
	link      openLink

	// What a skim left out, and the buffers that it refers to.
	repeats             []repeat
	source, repeatTexts []byte

	// observer, if not nil, is told where things are, so that it can change them.
	observer *rewriter
}

// An openLink is an a element whose text is still being read.
type openLink struct {
	open        bool
	reference   int
	text, label []byte // The label, from aria-label or an image's alt, serves if there is no text.
}

func (p *page) reset() {
	*p = page{
		references: p.references[:0], anchors: p.anchors[:0], strings: p.strings[:0], elements: p.elements[:0],
		tokens: p.tokens, matches: p.matches, link: openLink{text: p.link.text, label: p.link.label}, observer: p.observer,
	}
}

// readCSS takes in a stylesheet.
func (p *page) readCSS(text []byte) {
	p.addLinks(place{syntax: styles, raw: true, span: span{0, len(text)}}, text, []byte("css"), Asset)
}

// readHTML takes in the rest of p.tokens.
func (p *page) readHTML() {
	for t := &p.tokens; ; {
		if len(p.repeats) > 0 {
			p.addRepeats(t.consumed)
		}
		switch t.next() {
		case html.ErrorToken:
			p.addRepeats(math.MaxInt)
			p.closeLink()
			return
		case html.StartTagToken:
			p.startTag(&t.tag)
			if p.link.open && p.templates == 0 {
				p.link.text = appendWords(p.link.text, t.noted, maxText)
			}
		case html.EndTagToken:
			p.boundary(t.tag.atom)
			if t.tag.atom == atom.Template && p.templates > 0 {
				p.templates--
			}
		case html.TextToken:
			if p.templates == 0 {
				p.text()
			}
		}
	}
}

// boundary handles what a start tag and an end tag have in common.
func (p *page) boundary(name atom.Atom) {
	p.inTitle = false
	if name == atom.A {
		p.closeLink()
	} else if p.link.open && separatesWords(name) {
		p.link.text = appendWords(p.link.text, []byte(" "), maxText)
	}
}

func (p *page) startTag(t *tag) {
	p.boundary(t.atom)
	inert := p.templates > 0
	// A template's content is no part of the page, unless it is a declarative shadow root.
	if t.atom == atom.Template && !t.foreign && !p.tokens.closed && (inert || !t.has("shadowrootmode")) {
		p.templates++
	}
	if inert {
		return
	}
	for i := range t.attributes {
		p.attribute(t, &t.attributes[i])
	}
	if p.tokens.closed && t.atom == atom.A {
		p.closeLink()
	}
	if !t.foreign && t.atom != atom.A {
		p.element(t)
	}
}

func (p *page) attribute(t *tag, a *attribute) {
	if string(a.name) == "id" || string(a.name) == "name" && t.atom == atom.A {
		if len(a.value) > 0 {
			p.anchors = append(p.anchors, p.keep(a.value))
		}
		return
	}
	syntax, role := t.linksIn(a.name)
	if role == 0 {
		return
	}
	first := len(p.references)
	p.addLinks(place{syntax: syntax, attribute: a.name, span: span{p.tokens.start, p.tokens.end}}, a.value, t.name, role)
	switch {
	case syntax == styles || len(p.references) == first:
	case t.atom == atom.A:
		p.link.open, p.link.reference, p.link.text = true, first, p.link.text[:0]
		if p.link.label = p.link.label[:0]; len(t.attributes) > 1 {
			p.link.label = appendWords(p.link.label, t.get("aria-label"), maxText)
		}
	case t.has("alt"):
		alt := p.keep(endWords(appendWords(nil, t.get("alt"), maxText), maxText))
		for i := first; i < len(p.references); i++ {
			p.references[i].text = alt
		}
	}
}

// element handles the HTML elements that say something besides their links.
func (p *page) element(t *tag) {
	switch t.atom {
	case atom.Title:
		p.inTitle, p.hasTitle = !p.hasTitle && !p.tokens.closed, true
	case atom.Script:
		p.hasScript = p.hasScript || isProgram(t.get("type"))
	case atom.Img:
		if p.link.open && len(p.link.label) == 0 {
			p.link.label = appendWords(p.link.label, t.get("alt"), maxText)
		}
	case atom.Base:
		if !p.hasBase {
			p.base, p.hasBase = t.lookup("href")
		}
	case atom.Meta:
		if name := bytes.TrimSpace(t.get("name")); equalFold(name, "robots") || equalFold(name, robots.Agent) {
			p.directives = append(p.directives, string(t.get("content")))
		}
	}
	if p.observer != nil {
		p.observer.element(t, span{p.tokens.start, p.tokens.end})
	}
}

// isProgram tells a script that runs from a block of data.
func isProgram(scriptType []byte) bool {
	return len(scriptType) == 0 || equalFold(scriptType, "module") || indexFold(scriptType, "script") >= 0
}

func (p *page) text() {
	switch t := &p.tokens; {
	case p.inTitle:
		p.title = appendWords(p.title, t.Text(), maxTitle)
	case t.inside == atom.Style:
		at, sheet := place{syntax: styles, raw: t.raw, span: span{t.start, t.end}}, t.Raw()
		if !t.raw {
			sheet = t.Text()
		}
		p.addLinks(at, sheet, []byte("style"), Asset)
	case t.inside == 0 && p.link.open:
		p.link.text = appendWords(p.link.text, t.Text(), maxText)
	}
}

func (p *page) closeLink() {
	if !p.link.open {
		return
	}
	text := p.link.text
	if len(text) == 0 {
		text = p.link.label
	}
	p.link.open = false
	p.references[p.link.reference].text = p.keep(endWords(text, maxText))
}

// A place is where a value with URLs in it lies in the source.
type place struct {
	span             // Of the whole tag, or of the text.
	attribute []byte // Nil for text.
	raw       bool   // Text that has no character references.
	syntax    syntax
}

func (p *page) addLinks(at place, value, element []byte, role Role) {
	p.matches = at.syntax.scan(p.matches[:0], value)
	below, counted := 0, 0
	for _, m := range p.matches {
		// Only a click can lead to the page itself. As a source, "" loads
		// nothing and "#name" means an element of this document.
		if string(element) != "a" && string(element) != "area" || at.syntax == styles {
			if ref := bytes.TrimLeft(m.ref, spaces); len(ref) == 0 || ref[0] == '#' {
				continue
			}
		}
		if m.start > counted {
			below, counted = below+countLines(value[counted:m.start]), m.start
		}
		if p.observer != nil {
			p.observer.link(at, value, m)
		}
		p.references = append(p.references, reference{
			ref: p.keep(m.ref), element: p.elementIndex(element), role: role, offset: at.start, below: below,
		})
	}
}

func (p *page) keep(s []byte) span {
	p.strings = append(p.strings, s...)
	return span{len(p.strings) - len(s), len(p.strings)}
}

// elementIndex interns a name. Only a hostile page has many, so past a few
// dozen they are no longer searched for.
func (p *page) elementIndex(name []byte) int {
	const searched = 32
	for i, known := range p.elements[:min(len(p.elements), searched)] {
		if known == string(name) {
			return i
		}
	}
	p.elements = append(p.elements, string(name))
	return len(p.elements) - 1
}
