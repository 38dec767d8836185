package document

import (
	"bytes"
	"encoding/binary"
)

// Menus, indexes and tables of contents are the same few hrefs over and over,
// with different fragments and texts: the Python manual has thirty links for
// each distinct one. The tokenizer is given such a link the first time. When it
// comes again it goes round, provided that it is so plain that the tokenizer
// would hand it back unchanged.

// A repeat is a link that was left out of a skim.
type repeat struct {
	at     int  // Where in the skim it would have been.
	offset int  // Of its tag in the source.
	href   span // In the source.
	text   span // In repeats.texts.
}

type repeats struct {
	list  []repeat
	texts []byte
	// seen holds hrefs without their fragments, from this page and earlier
	// ones. A newcomer evicts whatever has its slot, so the memory is bounded.
	seen *[1 << seenBits][]byte
}

const (
	seenBits    = 12
	longestSeen = 200
)

// takeRepeat is given an a element's start tag, from i to end, that has been
// lexed. It returns the end of the element if that is a repeat, or else 0.
func (k *skimmer) takeRepeat(i, end int) int {
	s, r := k.source, &k.repeats
	if len(k.attributes) != 1 || k.inLink || k.inForeign() {
		return 0
	}
	a := &k.attributes[0]
	if string(s[a.name.start:a.name.end]) != "href" || s[a.value.start] != '"' || a.value.start == a.value.end {
		return 0
	}
	href := span{a.value.start + 1, a.value.end - 1}
	if !r.isPlainAndSeen(s[href.start:href.end]) {
		return 0
	}
	texts := r.texts
	for {
		start := end
		for end < len(s) && s[end] != '<' && s[end] != '&' {
			end++
		}
		if end > start {
			texts = append(texts, s[start:end]...)
		}
		if bytes.HasPrefix(s[end:], []byte("</a>")) {
			r.list = append(r.list, repeat{len(k.out), i, href, span{len(r.texts), len(texts)}})
			r.texts = texts
			return end + len("</a>")
		}
		wrapper := wrapperLength(s[end:])
		if wrapper == 0 {
			return 0
		}
		end += wrapper
	}
}

// changedByTokenizer marks the bytes that a value does not keep as they are.
var changedByTokenizer = [256]uint8{'&': 1, '\r': 1, 0: 1}

func (r *repeats) isPlainAndSeen(href []byte) bool {
	var changed uint8
	for _, c := range href {
		changed |= changedByTokenizer[c]
	}
	if i := bytes.IndexByte(href, '#'); i >= 0 {
		href = href[:i]
	}
	if changed != 0 || len(href) > longestSeen {
		return false
	}
	if r.seen == nil {
		r.seen = new([1 << seenBits][]byte)
	}
	const multiplier = 0x9e3779b97f4a7c15
	hash, rest := uint64(len(href)), href
	for ; len(rest) >= 8; rest = rest[8:] {
		hash = (hash ^ binary.LittleEndian.Uint64(rest)) * multiplier
	}
	for _, c := range rest {
		hash = (hash ^ uint64(c)) * multiplier
	}
	slot := &r.seen[hash>>(64-seenBits)]
	if bytes.Equal(*slot, href) {
		return true
	}
	*slot = append((*slot)[:0], href...)
	return false
}

// addRepeats takes in the repeats that come before offset at of the skim.
func (p *page) addRepeats(at int) {
	list := p.repeats
	for ; len(list) > 0 && list[0].at <= at; list = list[1:] {
		if r := &list[0]; p.templates == 0 {
			ref := p.keep(p.source[r.href.start:r.href.end])
			spare := p.strings[len(p.strings):] // Saves allocating.
			words := endWords(appendWords(spare, p.repeatTexts[r.text.start:r.text.end], maxText), maxText)
			p.references = append(p.references, reference{
				ref: ref, text: p.keep(words), element: p.elementIndex(nameOfA), role: Navigation, offset: r.offset,
			})
		}
	}
	p.repeats = list
}
