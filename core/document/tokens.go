package document

import (
	"bytes"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A tag is a start or end tag.
type tag struct {
	name       []byte // In lower case.
	atom       atom.Atom
	foreign    bool // An SVG or MathML element.
	attributes []attribute
}

type attribute struct{ name, value []byte }

func (t *tag) lookup(name string) (value []byte, ok bool) {
	for i := range t.attributes {
		if string(t.attributes[i].name) == name {
			return t.attributes[i].value, true
		}
	}
	return nil, false
}

func (t *tag) get(name string) []byte {
	value, _ := t.lookup(name)
	return value
}

func (t *tag) has(name string) bool {
	_, ok := t.lookup(name)
	return ok
}

// tokens drives the x/net/html tokenizer as a tree builder would, without
// the cost of a tree, and keeps track of where in the source each token is.
type tokens struct {
	*html.Tokenizer
	start, end int // The current token's place in the source.
	consumed   int // How much of the input, which may be a skim, has been read.
	tag        tag // The latest tag.
	// inside is the script, style, title or other element whose content is
	// being read and is not the page's text, or 0.
	inside  atom.Atom
	raw     bool // That content has no character references.
	closed  bool // The latest start tag ends its element too.
	xml     bool
	foreign foreignContent

	// If the input is a skim, these are its notes and their texts, from the next start tag on.
	notes []note
	texts []byte
	noted []byte // The text that came with the latest start tag.
}

func (t *tokens) reset(input []byte, xml bool) {
	*t = tokens{Tokenizer: html.NewTokenizer(bytes.NewReader(input)), xml: xml, tag: tag{attributes: t.tag.attributes}}
}

// next reads a token. A self-closing tag is given as a start tag.
func (t *tokens) next() html.TokenType {
	t.AllowCDATA(t.xml || t.foreign.active())
	kind := t.Next()
	t.start = t.end
	t.end += len(t.Raw())
	t.consumed += t.end - t.start
	switch kind {
	case html.StartTagToken, html.SelfClosingTagToken:
		t.startTag(kind == html.SelfClosingTagToken && t.endsItself())
		return html.StartTagToken
	case html.EndTagToken:
		t.readName()
		t.foreign.end(t.tag.name, t.tag.atom)
		t.inside, t.raw = 0, false
	}
	return kind
}

// endsItself checks the tokenizer, which takes the slash in <g a=1 a=x/> for the tag's own.
func (t *tokens) endsItself() bool {
	raw := t.Raw()
	attributes, _ := lexAttributes(make([]rawAttribute, 0, 8), raw, nameEnd(raw, 1))
	return endsItself(raw, attributes)
}

func (t *tokens) readName() {
	// TagName allocates, and most of the tags in a skim are these two.
	if raw := t.Raw(); string(raw[:3]) == "<a " || string(raw) == "</a>" {
		t.tag.name, t.tag.atom = nameOfA, atom.A
		return
	}
	t.tag.name, _ = t.TagName()
	t.tag.atom = lookupAtom(t.tag.name)
}

var nameOfA = []byte("a")

func (t *tokens) startTag(selfClosing bool) {
	if len(t.notes) > 0 {
		note := t.notes[0]
		t.start, t.end = int(note.offset), int(note.offset)+t.end-t.start
		t.noted, t.texts, t.notes = t.texts[:note.text], t.texts[note.text:], t.notes[1:]
	}
	t.tag.attributes = t.tag.attributes[:0]
	t.readName()
	for more := true; more; {
		var a attribute
		if a.name, a.value, more = t.TagAttr(); a.name == nil {
			break
		}
		t.tag.attributes = append(t.tag.attributes, a)
	}
	name := t.tag.atom
	t.tag.foreign = t.foreign.start(t.tag.name, name, selfClosing)
	t.closed = selfClosing && (t.tag.foreign || t.xml)
	t.inside, t.raw = 0, false
	switch {
	case t.closed || !hasRawText(name):
		t.NextIsNotRawText()
	case t.tag.foreign || t.xml:
		t.NextIsNotRawText()
		if !t.tag.foreign || name == atom.Script || name == atom.Style {
			t.inside = name
		}
	default:
		t.inside, t.raw = name, name != atom.Title && name != atom.Textarea
	}
}

// hasRawText reports whether an HTML element's content is not markup. No script
// runs here, so noscript is not among them.
func hasRawText(name atom.Atom) bool {
	switch name {
	case atom.Script, atom.Style, atom.Title, atom.Textarea, atom.Iframe, atom.Noembed, atom.Noframes, atom.Xmp, atom.Plaintext:
		return true
	}
	return false
}
