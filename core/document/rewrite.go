package document

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"spinneret/core/weburl"
)

// Rewrite returns a page or stylesheet with its links changed. It calls replace
// for each link that Read would find, in order, with the URL's fragment both in
// url and in link. The string that replace returns is the whole new reference,
// fragment included, and is escaped here as its place requires. If replace
// returns false the link stays as written or, under a base element, is made absolute.
//
// The output is UTF-8 and says so, for a file has no Content-Type. Base elements
// lose their href, and an element whose link was replaced loses integrity and
// crossorigin, which would block a local file. Nothing else changes. A response
// of kind Other is returned as it is.
func Rewrite(in Input, replace func(url weburl.URL, link Link) (string, bool)) []byte {
	kind := KindOf(in.ContentType, in.Body)
	if kind == Other {
		return in.Body
	}
	w := &rewriter{xml: isXHTML(in.ContentType)}
	r := &Reader{readsEverything: true, page: page{observer: w}}
	d := decode(in.ContentType, in.Body)
	text := d.text
	w.source = text
	r.scan(text, kind, in.ContentType)
	// Past the limit on links, which Read has reported already, the rest stay as written.
	_, _ = r.resolve(in.URL, text, d.queries(kind), func(i int, link *Link) {
		ref := r.page.references[i].ref
		url, _ := r.resolver.Resolve(string(r.page.strings[ref.start:ref.end])) // It has resolved once already.
		site := &w.sites[i]
		if site.replacement, site.replaced = replace(url, *link); site.replaced {
			site.local = true
		} else if r.page.hasBase {
			site.replacement, site.replaced = strings.TrimSuffix(url.Href+"#"+url.Fragment, "#"), true
		}
	})
	w.editLinks()
	if kind == CSS {
		return declareCSS(apply(text, w.edits))
	}
	w.declareHTML()
	return apply(text, w.edits)
}

// A rewriter learns from a page where its links are, and turns changes to them into edits.
type rewriter struct {
	source []byte
	xml    bool
	sites  []site // One for each of the page's references.
	edits  []edit

	bases        []span
	charsets     []declaration // Those that have to go.
	declaresUTF8 bool          // The first one is right, and early enough to be seen.
	head         int           // Where a meta element can go.
	pastHead     bool
}

// A declaration is a meta element that names an encoding.
type declaration struct {
	span
	pragma bool // It is http-equiv="Content-Type".
	alone  bool // It has no other purpose, and no end tag.
}

// A site is one link in the source.
type site struct {
	place       place
	value       []byte // The decoded attribute or text that match is in.
	match       match
	replacement string
	replaced    bool
	local       bool // The caller chose the replacement.
}

type edit struct {
	span
	text string
}

func (w *rewriter) link(at place, value []byte, m match) {
	if n := len(w.sites); n > 0 && w.sites[n-1].place.same(at) {
		value = w.sites[n-1].value
	} else {
		value = bytes.Clone(value) // The tokenizer reuses its buffer.
	}
	w.sites = append(w.sites, site{place: at, value: value, match: m})
}

func (p place) same(other place) bool {
	return p.span == other.span && bytes.Equal(p.attribute, other.attribute)
}

// prescanned is how much of a file a browser is sure to search for an encoding.
const prescanned = 1024

func (w *rewriter) element(t *tag, at span) {
	if !w.pastHead && (t.atom == atom.Html || t.atom == atom.Head) {
		w.head = at.end
	} else if !w.pastHead && w.head == 0 {
		w.head = at.start
	}
	w.pastHead = w.pastHead || t.atom != atom.Html
	if t.atom == atom.Base {
		w.bases = append(w.bases, at)
	}
	if label := t.charsetLabel(); label != nil {
		if encodingInBody(label) == "utf-8" && at.end <= prescanned && len(w.charsets) == 0 {
			w.declaresUTF8 = true
		} else {
			pragma := equalFold(t.get("http-equiv"), "content-type")
			alone := len(t.attributes) == 1 || pragma && len(t.attributes) == 2 && t.has("content")
			w.charsets = append(w.charsets, declaration{at, pragma, alone && !w.xml})
		}
	}
}

// editLinks makes one edit for each attribute or text in which a link changed.
func (w *rewriter) editLinks() {
	for _, base := range w.bases {
		w.dropAttributes(base, "href")
	}
	stripped := -1 // The start of the last tag to lose its integrity.
	for sites := w.sites; len(sites) > 0; {
		at, value := sites[0].place, sites[0].value
		var changes []edit
		for ; len(sites) > 0 && sites[0].place.same(at); sites = sites[1:] {
			s := &sites[0]
			if s.replaced {
				changes = append(changes, edit{span{s.match.start, s.match.end}, at.syntax.write(s.replacement, value[s.match.start:])})
			}
			if s.local && at.attribute != nil && at.syntax != styles && stripped != at.start {
				w.dropAttributes(at.span, "integrity", "crossorigin")
				stripped = at.start
			}
		}
		if changes != nil {
			w.setValue(at, string(apply(value, changes)))
		}
	}
}

// write spells ref in this syntax, to go in the place of old.
func (s syntax) write(ref string, old []byte) string {
	switch s {
	case srcset:
		// A space, or a comma at either end, would split the candidate.
		ref = weburl.EscapeBytes(ref, "")
		if rest, ok := strings.CutPrefix(ref, ","); ok {
			ref = "%2C" + rest
		}
		if rest, ok := strings.CutSuffix(ref, ","); ok {
			ref = rest + "%2C"
		}
	case refresh:
		if strings.IndexAny(ref, `'";,=`) == 0 || hasPrefixFold([]byte(ref), "url") {
			return "'" + weburl.EscapeBytes(ref, "'") + "'"
		}
	case styles:
		// With "<" escaped, no URL can end a style element.
		quoted := `"` + cssEscaper.Replace(ref) + `"`
		if old[0] == '"' || old[0] == '\'' {
			return quoted
		}
		return "url(" + quoted + ")"
	}
	return ref
}

var (
	cssEscaper  = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "<", `\3c `, "\n", `\a `, "\r", `\d `, "\f", `\c `)
	htmlEscaper = strings.NewReplacer("&", "&amp;", `"`, "&quot;", "<", "&lt;", ">", "&gt;")
)

func (w *rewriter) setValue(at place, value string) {
	if !at.raw {
		value = htmlEscaper.Replace(value)
	}
	if at.attribute == nil {
		w.edits = append(w.edits, edit{at.span, value})
		return
	}
	for _, a := range w.attributes(at.span) {
		if equalFold(w.source[a.name.start:a.name.end], string(at.attribute)) {
			w.edits = append(w.edits, edit{span{a.name.end, a.value.end}, `="` + value + `"`})
			return
		}
	}
}

func (w *rewriter) dropAttributes(tag span, names ...string) {
	for _, a := range w.attributes(tag) {
		if slices.ContainsFunc(names, func(name string) bool { return equalFold(w.source[a.name.start:a.name.end], name) }) {
			cut := span{a.name.start, a.value.end}
			if next := w.source[cut.end]; w.source[cut.start-1] == ' ' && (isSpace(next) || next == '>') {
				cut.start--
			}
			w.edits = append(w.edits, edit{span: cut})
		}
	}
}

func (w *rewriter) attributes(tag span) []rawAttribute {
	found, _ := lexAttributes(nil, w.source, nameEnd(w.source, tag.start+1))
	return found
}

// declareHTML leaves the page with no declaration but one of UTF-8, where a browser will see it.
func (w *rewriter) declareHTML() {
	if label := xmlEncoding(w.source); label != nil && encodingInBody(label) != "utf-8" {
		start := cap(w.source) - cap(label)
		w.edits = append(w.edits, edit{span{start, start + len(label)}, "UTF-8"})
	}
	for _, meta := range w.charsets {
		switch {
		case meta.alone:
			w.edits = append(w.edits, edit{span: meta.span})
		case meta.pragma:
			w.dropAttributes(meta.span, "charset", "http-equiv")
		default:
			w.dropAttributes(meta.span, "charset")
		}
	}
	const meta = `<meta charset="utf-8"/>`
	switch {
	case w.declaresUTF8:
	case w.head > 0 && w.head+len(meta) <= prescanned:
		w.edits = append(w.edits, edit{span{w.head, w.head}, meta})
	case !w.xml:
		// Anything else at the very start could come before the doctype, and so change the layout.
		w.edits = append(w.edits, edit{text: utf8BOM})
	}
}

// declareCSS makes a stylesheet's own declaration right. One in ASCII needs none.
func declareCSS(sheet []byte) []byte {
	label, rest := charsetRule(sheet)
	if label == nil && !slices.ContainsFunc(sheet, func(c byte) bool { return c > '~' }) || equalFold(label, "utf-8") {
		return sheet
	}
	return append([]byte(`@charset "UTF-8";`), rest...)
}

// apply returns a copy of source with the edits made. They must not overlap.
func apply(source []byte, edits []edit) []byte {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	out := make([]byte, 0, len(source))
	done := 0
	for _, e := range edits {
		out = append(append(out, source[done:e.start]...), e.text...)
		done = e.end
	}
	return append(out, source[done:]...)
}
