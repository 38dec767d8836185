package search

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"
)

// A text is kept in lower case, so that a search is a plain scan, with a bit for
// each byte that says where the capitals were. A second copy would double the memory.
type text struct {
	lower    string
	capitals []byte
}

// fold also composes the text, and makes each run of white space one space.
func fold(source []byte) text {
	source = norm.NFC.Bytes(source)
	lower, capitals := make([]byte, 0, len(source)), make([]byte, len(source)/8+1)
	for len(source) > 0 {
		r, size := rune(source[0]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRune(source)
		}
		switch at := len(lower); {
		case r > ' ' && r < utf8.RuneSelf && (r < 'A' || r > 'Z'):
			lower = append(lower, byte(r))
		case unicode.IsSpace(r):
			if at > 0 && lower[at-1] != ' ' {
				lower = append(lower, ' ')
			}
		case r == '\u00AD': // A soft hyphen is not seen, and so not typed.
		default:
			if small := unicode.ToLower(r); small != r && utf8.RuneLen(small) <= size {
				capitals[at/8] |= 1 << (at % 8)
				lower = utf8.AppendRune(lower, small)
			} else {
				lower = append(lower, source[:size]...)
			}
		}
		source = source[size:]
	}
	lower = bytes.TrimSuffix(lower, []byte(" "))
	return text{string(lower), bytes.Clone(capitals[:len(lower)/8+1])}
}

// written returns a stretch of the text with its capitals.
func (t text) written(from, to int) string {
	var out strings.Builder
	for i, r := range t.lower[from:to] {
		if at := from + i; t.capitals[at/8]&(1<<(at%8)) != 0 {
			r = unicode.ToUpper(r)
		}
		out.WriteRune(r)
	}
	return out.String()
}

// appendVisible appends the words that a reader of the page sees, and its title.
func appendVisible(out, page []byte) []byte {
	z := html.NewTokenizer(bytes.NewReader(page))
	templates, hidden := 0, false
	for {
		switch kind := z.Next(); kind {
		case html.ErrorToken:
			return out
		case html.TextToken:
			if templates == 0 && !hidden {
				out = append(out, z.Text()...)
			}
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			name, _ := z.TagName()
			element := atom.Lookup(name)
			hidden = kind == html.StartTagToken && (element == atom.Script || element == atom.Style || element == atom.Iframe)
			switch {
			case element == atom.Noscript || kind == html.SelfClosingTagToken:
				z.NextIsNotRawText()
			case element == atom.Template && kind == html.StartTagToken:
				templates++
			case element == atom.Template:
				templates = max(templates-1, 0)
			}
			if !withinWord(element) {
				out = append(out, ' ')
			}
		}
	}
}

// withinWord reports whether an element's edge can fall in the middle of a word.
func withinWord(element atom.Atom) bool {
	switch element {
	case atom.A, atom.Abbr, atom.B, atom.Bdi, atom.Bdo, atom.Big, atom.Cite, atom.Code, atom.Data, atom.Del, atom.Dfn, atom.Em,
		atom.Font, atom.I, atom.Ins, atom.Kbd, atom.Mark, atom.Nobr, atom.S, atom.Samp, atom.Small, atom.Span, atom.Strong,
		atom.Sub, atom.Sup, atom.Time, atom.Tt, atom.U, atom.Var, atom.Wbr:
		return true
	}
	return false
}
