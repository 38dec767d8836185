//go:build slim

package document

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// lookupEncoding knows only the commonest encodings: the tables for the others
// add 400 KB to a gzipped program. Any other label might be one of those.
func lookupEncoding(label string) (encoding.Encoding, string) {
	switch label = strings.ToLower(strings.TrimSpace(label)); label {
	case "":
		return nil, ""
	case "utf-8", "utf8":
		return unicode.UTF8, "utf-8"
	case "utf-16le":
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), label
	case "utf-16be":
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), label
	case "windows-1252", "iso-8859-1", "latin1", "us-ascii":
		return charmap.Windows1252, "windows-1252"
	}
	return encoding.Replacement, missingEncoding
}

// compileFields would add selectors and the tree builder, another 125 KB.
func compileFields(map[string]string) (extractor, error) { return nil, ErrSlim }
