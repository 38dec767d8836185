package document

import "golang.org/x/net/html/atom"

// foreignContent follows the SVG and MathML elements that are open. Inside
// them, title, style and script hold markup, "/>" closes an element, and CDATA is text.
type foreignContent struct {
	open []foreignElement
}

type foreignElement struct {
	name      string
	holdsHTML bool
}

// maxForeignDepth is a browser's limit on nesting. It also bounds the search at each end tag.
const maxForeignDepth = 512

// active reports whether a tag here would be foreign.
func (f *foreignContent) active() bool {
	return len(f.open) > 0 && !f.open[len(f.open)-1].holdsHTML
}

// start notes a start tag, and reports whether its element is foreign.
func (f *foreignContent) start(name []byte, a atom.Atom, selfClosing bool) bool {
	if a != atom.Svg && a != atom.Math {
		if !f.active() {
			return false
		}
		if breaksOut(a) {
			f.leave()
			return false
		}
	}
	if !selfClosing && len(f.open) < maxForeignDepth {
		f.open = append(f.open, foreignElement{string(name), holdsHTML(a)})
	}
	return true
}

// end notes an end tag.
func (f *foreignContent) end(name []byte, a atom.Atom) {
	for i := len(f.open) - 1; i >= 0; i-- {
		if f.open[i].name == string(name) {
			f.open = f.open[:i]
			return
		}
		if f.open[i].holdsHTML && a == atom.A {
			return // An HTML link inside an SVG one.
		}
	}
	// The end of an enclosing HTML element also ends an svg that was left open.
	if f.active() && (breaksOut(a) || separatesWords(a) || a == atom.A || a == atom.Button || a == atom.Template) {
		f.leave()
	}
}

func (f *foreignContent) leave() {
	for f.active() {
		f.open = f.open[:len(f.open)-1]
	}
}

// holdsHTML reports whether a foreign element is one of the standard's integration points.
func holdsHTML(a atom.Atom) bool {
	switch a {
	case atom.Foreignobject, atom.Desc, atom.Title, atom.Mi, atom.Mo, atom.Mn, atom.Ms, atom.Mtext, atom.AnnotationXml:
		return true
	}
	return false
}

// breaksOut reports whether a start tag is HTML wherever it appears.
func breaksOut(a atom.Atom) bool {
	switch a {
	case atom.B, atom.Big, atom.Blockquote, atom.Body, atom.Br, atom.Center, atom.Code, atom.Dd, atom.Div, atom.Dl,
		atom.Dt, atom.Em, atom.Embed, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Head, atom.Hr,
		atom.I, atom.Img, atom.Li, atom.Listing, atom.Menu, atom.Meta, atom.Nobr, atom.Ol, atom.P, atom.Pre,
		atom.Ruby, atom.S, atom.Small, atom.Span, atom.Strong, atom.Strike, atom.Sub, atom.Sup, atom.Table,
		atom.Tt, atom.U, atom.Ul, atom.Var:
		return true
	}
	return false
}

// separatesWords reports whether an element starts a new line or cell on the screen.
func separatesWords(a atom.Atom) bool {
	switch a {
	case atom.Br, atom.P, atom.Div, atom.Li, atom.Dt, atom.Dd, atom.Td, atom.Th, atom.Figcaption,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Header, atom.Footer, atom.Section, atom.Article, atom.Nav, atom.Main, atom.Aside:
		return true
	}
	return false
}
