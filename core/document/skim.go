package document

import (
	"bytes"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A skimmer cuts a page down to the markup from which something can be
// extracted, because the tokenizer allocates for every tag and attribute that
// it reads. The skimmer may keep too much, never too little, and the tests hold
// a page and its skim to the same result.
type skimmer struct {
	source []byte
	out    []byte
	notes  []note // One for each start tag in out.
	texts  []byte // What the notes' texts are cut from.

	repeats repeats

	foreign    foreignContent
	inLink     bool // Text counts, as a link's.
	linkTagEnd int  // Where in out the link's start tag ends.
	owesEnd    bool // A "</a>" is held back. Most are followed by "<a", which does the same.
	endsRaw    bool // The next tag ends raw text.
	name       []byte
	attributes []rawAttribute
}

// A note goes with a start tag of the skim.
type note struct {
	offset int32 // Of the tag in the source.
	// text is the length of the link text that directly follows the tag. Text with
	// no character reference has nothing for the tokenizer to do, so it goes round.
	text int32
}

// skim fills out, notes, texts and repeats.
func (k *skimmer) skim(source []byte) {
	*k = skimmer{
		source: source, out: k.out[:0], notes: k.notes[:0], texts: k.texts[:0], name: k.name, attributes: k.attributes,
		repeats: repeats{k.repeats.list[:0], k.repeats.texts[:0], k.repeats.seen},
	}
	for i := 0; i < len(source); {
		if k.inLink || k.inForeign() {
			i = k.text(i)
		} else {
			i = dullMarkup.skip(source, i)
		}
		if i < len(source) {
			i = k.markup(i)
		}
	}
	k.source = nil
}

// inForeign reports whether the skim is within SVG or MathML, where any tag can
// change how the next is read, and so only attributes are dropped.
func (k *skimmer) inForeign() bool { return len(k.foreign.open) > 0 }

// text keeps the text at i and returns its end.
func (k *skimmer) text(i int) int {
	s, end := k.source, i
	var ambiguous bool
	for ; end < len(s); end++ {
		if c := s[end]; c == '<' && startsMarkup(s[end+1:]) {
			break
		} else if c == '<' || c == '&' {
			ambiguous = true
		}
	}
	if !ambiguous && len(k.out) == k.linkTagEnd {
		k.texts = append(k.texts, s[i:end]...)
		k.notes[len(k.notes)-1].text += int32(end - i)
	} else if end > i {
		k.keep(s[i:end])
	}
	if ambiguous && end < len(s) && !k.inForeign() {
		// If the next tag goes, "&am" must not meet "p;". This much is read as an empty comment.
		k.out = append(k.out, "</>"...)
	}
	return end
}

// startsMarkup reports whether what follows a "<" makes it more than text.
func startsMarkup(s []byte) bool {
	return len(s) > 0 && (isLetter(s[0]) || s[0] == '/' && len(s) > 1 || s[0] == '!' || s[0] == '?')
}

func (k *skimmer) keep(s []byte) {
	if k.owesEnd {
		k.out, k.owesEnd = append(k.out, "</a>"...), false
	}
	k.out = append(k.out, s...)
}

// markup handles the tag or comment at i and returns its end.
func (k *skimmer) markup(i int) int {
	s := k.source
	if k.inLink && !k.inForeign() {
		if n := wrapperLength(s[i:]); n > 0 {
			return i + n
		}
	}
	switch {
	case isLetter(s[i+1]):
		return k.startTag(i)
	case s[i+1] == '/' && isLetter(s[i+2]):
		return k.endTag(i)
	}
	end := i + commentLength(s[i:], k.foreign.active())
	if k.inForeign() {
		k.keep(s[i:end])
	}
	return end
}

// wrapperLength measures the span or code tag that s starts with, if it has at
// most a class, or returns 0. Generated manuals wrap most link texts in several.
func wrapperLength(s []byte) int {
	const open = len(`<span class="`)
	if len(s) <= open {
		return 0
	}
	if start := string(s[:len("</span>")]); start == "</span>" || start == "</code>" {
		return len("</span>")
	}
	if start := string(s[:open]); start == `<span class="` || start == `<code class="` {
		if quote := open + bytes.IndexByte(s[open:], '"'); quote >= open && quote+1 < len(s) && s[quote+1] == '>' {
			return quote + len(`">`)
		}
	}
	return 0
}

// lex reads the tag whose name starts at i. The end is -1 if the source ends first.
func (k *skimmer) lex(i int) (name atom.Atom, end int) {
	end = nameEnd(k.source, i)
	k.name = k.name[:0]
	for _, c := range k.source[i:end] {
		if c == 0 {
			k.name = append(k.name, "\uFFFD"...)
		} else {
			k.name = append(k.name, toLower(c))
		}
	}
	k.attributes, end = lexAttributes(k.attributes[:0], k.source, end)
	return lookupAtom(k.name), end
}

func (k *skimmer) endTag(i int) int {
	name, end := atom.A, i+len("</a>")
	if k.inForeign() || !bytes.HasPrefix(k.source[i:], []byte("</a>")) {
		name, end = k.lex(i + len("</"))
	}
	switch {
	case end < 0:
		return len(k.source)
	case k.inForeign() || k.endsRaw || name == atom.Template || k.inLink && separatesWords(name):
		k.keep(k.source[i:end])
		k.foreign.end(k.name, name)
	case name == atom.A && k.inLink:
		k.owesEnd = true
	}
	k.inLink, k.endsRaw = k.inLink && name != atom.A, false
	return end
}

func (k *skimmer) startTag(i int) int {
	name, end := k.lex(i + len("<"))
	if end < 0 {
		return len(k.source)
	}
	counts := k.inForeign()
	selfClosing := endsItself(k.source[:end], k.attributes)
	foreign := k.foreign.start(k.name, name, selfClosing)
	notable, hasHref := k.dropAttributes()
	counts = counts || notable || foreign || hasRawText(name) || name == atom.Template ||
		k.inLink && (name == atom.A || name == atom.Img || separatesWords(name))
	if !counts {
		return end
	}
	if name == atom.A {
		if after := k.takeRepeat(i, end); after > 0 {
			return after
		}
		k.inLink, k.owesEnd = hasHref, false
	}
	k.notes = append(k.notes, note{offset: int32(i)})
	if name == atom.Style {
		k.keep(k.source[i:end]) // Whole, because its length places the text after it.
	} else {
		k.keepTag(selfClosing)
	}
	if name == atom.A {
		k.linkTagEnd = len(k.out)
	} else if !foreign && hasRawText(name) {
		return k.rawText(name, i, end)
	}
	return end
}

// dropAttributes leaves the attributes that a page is asked for, and reports
// whether any of them makes its element count.
func (k *skimmer) dropAttributes() (notable, hasHref bool) {
	kept, styled := k.attributes[:0], false
	for _, a := range k.attributes {
		switch name := k.source[a.name.start:a.name.end]; {
		case string(name) == "class", string(name) == "title": // The commonest by far.
			continue
		case string(name) == "id":
			notable = true
		case string(name) == "href", equalFold(name, "href"), equalFold(name, "xlink:href"):
			notable, hasHref = true, true
		case equalFold(name, "style"):
			value, repeated := k.source[a.value.start:a.value.end], styled // Only the first counts.
			if styled = true; repeated || !mayHaveURL(value) && bytes.IndexByte(value, '&') < 0 {
				continue
			}
			notable = true
		case isAmong(name, notableAttributes):
			notable = true
		case !isAmong(name, qualifiers[:]):
			continue
		}
		kept = append(kept, a)
	}
	k.attributes = kept
	return notable, hasHref
}

// qualifiers are the attributes that matter only on an element that counts anyway.
var qualifiers = [...]string{"rel", "alt", "type", "aria-label", "http-equiv", "shadowrootmode"}

func isAmong(name []byte, names []string) bool {
	for _, candidate := range names {
		if candidate[0] == name[0]|0x20 && equalFold(name, candidate) {
			return true
		}
	}
	return false
}

func (k *skimmer) keepTag(selfClosing bool) {
	k.keep(nil)
	out := append(append(k.out, '<'), k.name...)
	for _, a := range k.attributes {
		out = append(append(out, ' '), k.source[a.name.start:a.value.end]...)
	}
	if selfClosing {
		out = append(out, " /"...)
	}
	k.out = append(out, '>')
}

// rawText handles the content of the element whose start tag runs from tag to i, and returns its end.
func (k *skimmer) rawText(name atom.Atom, tag, i int) int {
	s := k.source
	if name == atom.Plaintext {
		return len(s)
	}
	end := i + rawTextLength(s[i:], name.String())
	if name == atom.Script && bytes.Contains(s[i:end], []byte("<!--")) {
		// A comment can hide a script's end tag, by rules best left to the tokenizer.
		z := html.NewTokenizer(bytes.NewReader(s[tag:]))
		z.Next()
		z.Next()
		end = i + len(z.Raw())
	}
	if name == atom.Title || name == atom.Style {
		k.keep(s[i:end])
	}
	if end == len(s) {
		return end
	}
	k.endsRaw = true
	return k.endTag(end)
}
