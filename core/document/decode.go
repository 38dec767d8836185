package document

import (
	"bytes"
	"cmp"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const utf8BOM = "\xef\xbb\xbf"

// ErrSlim is what Read returns, in a program built with the tag "slim", for a
// document that only a program built without it can read.
var ErrSlim = errors.New("this build lacks selectors and legacy encodings")

// missingEncoding is the name that a slim build gives to an encoding that it lacks.
const missingEncoding = "missing"

// Decode returns a body as valid UTF-8 with no byte order mark, and the
// encoding that it was in. The result is the body itself if nothing had to change.
func Decode(contentType string, body []byte) (text []byte, enc encoding.Encoding) {
	d := decode(contentType, body)
	return d.text, d.encoding
}

type decoded struct {
	text     []byte
	encoding encoding.Encoding
	name     string
}

// decode cannot leave it to charset.DetermineEncoding, which stops at 1,024
// bytes, where a browser that meets a later meta element starts again.
func decode(contentType string, body []byte) decoded {
	body, name := cutBOM(body)
	if name == "" {
		name = declaredEncoding(contentType, body)
	}
	if (name == "" || name == "utf-8") && utf8.Valid(body) {
		return decoded{body, unicode.UTF8, "utf-8"}
	}
	enc, name := lookupEncoding(cmp.Or(name, "windows-1252"))
	text, _ := enc.NewDecoder().Bytes(body) // Decoders replace what they cannot read.
	return decoded{text, enc, name}
}

// queries returns the encoding of a document's queries, where nil means UTF-8.
func (d decoded) queries(kind Kind) encoding.Encoding {
	if kind == CSS || strings.HasPrefix(d.name, "utf-") || d.name == "replacement" {
		return nil
	}
	return d.encoding
}

func cutBOM(body []byte) (rest []byte, name string) {
	for _, bom := range [...][2]string{{utf8BOM, "utf-8"}, {"\xff\xfe", "utf-16le"}, {"\xfe\xff", "utf-16be"}} {
		if rest, ok := bytes.CutPrefix(body, []byte(bom[0])); ok {
			return rest, bom[1]
		}
	}
	return body, ""
}

// declaredEncoding returns the standard name of what the header or else the body declares, or "".
func declaredEncoding(contentType string, body []byte) string {
	mediaType, label := parseContentType(contentType)
	if _, name := lookupEncoding(label); name != "" {
		return name
	}
	switch {
	case mediaType == "text/css":
		label, _ := charsetRule(body)
		return encodingInBody(label)
	case mediaType == xhtmlType:
		return encodingInBody(xmlEncoding(body))
	case KindOf(contentType, body) != HTML:
		return ""
	}
	if name := metaEncoding(body); name != "" {
		return name
	}
	return encodingInBody(xmlEncoding(body))
}

// encodingInBody looks up a label that was read as ASCII, and so cannot truly mean UTF-16.
func encodingInBody(label []byte) string {
	if len(label) == 0 {
		return ""
	}
	switch _, name := lookupEncoding(string(label)); name {
	case "utf-16le", "utf-16be":
		return "utf-8"
	case "x-user-defined":
		return "windows-1252"
	default:
		return name
	}
}

// charsetRule cuts a leading @charset rule off a stylesheet. CSS allows just one spelling.
func charsetRule(sheet []byte) (label, rest []byte) {
	if after, ok := bytes.CutPrefix(sheet, []byte(`@charset "`)); ok {
		if label, rest, ok = bytes.Cut(after, []byte(`";`)); ok && !bytes.Contains(label, []byte(`"`)) {
			return label, rest
		}
	}
	return nil, sheet
}

// xmlEncoding returns the label in a leading XML declaration, as a slice of body.
func xmlEncoding(body []byte) []byte {
	if !bytes.HasPrefix(body, []byte("<?xml")) {
		return nil
	}
	declaration, _, _ := bytes.Cut(body, []byte(">"))
	return valueAfter(declaration, "encoding")
}

// metaEncoding finds the first meta element that names a known encoding. It
// tokenizes only while the word "charset" is still to come.
func metaEncoding(body []byte) string {
	var t tokens
	t.reset(body, false)
	for word := -1; ; {
		if word < t.end {
			i := indexFold(body[t.end:], "charset")
			if i < 0 {
				return ""
			}
			word = t.end + i
		}
		switch t.next() {
		case html.ErrorToken:
			return ""
		case html.StartTagToken:
			if name := encodingInBody(t.tag.charsetLabel()); name != "" {
				return name
			}
		}
	}
}

// charsetLabel returns the encoding that a meta element declares, or nil.
func (t *tag) charsetLabel() []byte {
	if t.atom != atom.Meta {
		return nil
	}
	if label, ok := t.lookup("charset"); ok {
		return label
	}
	if equalFold(t.get("http-equiv"), "content-type") {
		return valueAfter(t.get("content"), "charset")
	}
	return nil
}

// valueAfter finds key=value in s, where the value may be quoted.
func valueAfter(s []byte, key string) []byte {
	for i := indexFold(s, key); i >= 0; i = indexFold(s, key) {
		var ok bool
		if s, ok = bytes.CutPrefix(bytes.TrimLeft(s[i+len(key):], spaces), []byte("=")); ok {
			s = bytes.TrimLeft(s, spaces+`"'`)
			if end := bytes.IndexAny(s, spaces+`"';`); end >= 0 {
				return s[:end]
			}
			return s
		}
	}
	return nil
}
