package weburl

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Unescape decodes every percent escape and leaves a lone percent sign as it
// is. The result need not be UTF-8.
func Unescape(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c, ok := escaped(s[i:])
		if ok {
			i += 2
		} else {
			c = s[i]
		}
		out = append(out, c)
	}
	return string(out)
}

// Readable decodes the escapes that stand for visible non-ASCII characters, for
// display. The result parses back to an equivalent URL and cannot pass for
// another: ASCII, spaces, invisible characters and broken UTF-8 stay escaped.
func Readable(href string) string {
	if !strings.Contains(href, "%") {
		return href
	}
	var out strings.Builder
	for href != "" {
		if r, size := escapedRune(href); size > 1 && isVisible(r) {
			out.WriteRune(r)
			href = href[3*size:]
		} else {
			out.WriteByte(href[0])
			href = href[1:]
		}
	}
	return out.String()
}

func isVisible(r rune) bool {
	return unicode.IsPrint(r) && !unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// escaped decodes the escape at the start of s, if there is one.
func escaped(s string) (c byte, ok bool) {
	if len(s) < 3 || s[0] != '%' {
		return 0, false
	}
	n, err := strconv.ParseUint(s[1:3], 16, 8)
	return byte(n), err == nil
}

// escapedRune is utf8.DecodeRune for the escapes at the start of s.
func escapedRune(s string) (r rune, size int) {
	buf := make([]byte, 0, utf8.UTFMax)
	for c, ok := escaped(s); ok && len(buf) < utf8.UTFMax; c, ok = escaped(s) {
		buf, s = append(buf, c), s[3:]
	}
	return utf8.DecodeRune(buf)
}

// EscapeBytes percent-encodes the bytes of s that are not printable ASCII, and those in also.
func EscapeBytes(s, also string) string {
	out := make([]byte, 0, len(s))
	for _, c := range []byte(s) {
		if c <= ' ' || c > '~' || strings.IndexByte(also, c) >= 0 {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}
