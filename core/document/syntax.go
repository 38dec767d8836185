package document

import "bytes"

// A syntax is a way of writing URLs in an attribute or in text.
type syntax uint8

const (
	oneURL syntax = iota
	srcset
	refresh
	styles
)

// A match is one URL in a value.
type match struct {
	start, end int    // What to replace, to change the URL.
	ref        []byte // With the syntax's own escapes decoded.
}

// scan appends the URLs in value to found.
func (s syntax) scan(found []match, value []byte) []match {
	switch s {
	case srcset:
		return scanSrcset(found, value)
	case styles:
		return scanCSS(found, value)
	case refresh:
		if m, ok := scanRefresh(value); ok {
			return append(found, m)
		}
		return found
	default:
		return append(found, match{0, len(value), value})
	}
}

// scanSrcset follows the standard's splitting: a URL runs to the next space, so
// it may hold commas, and its descriptors run to the next comma outside brackets.
func scanSrcset(found []match, value []byte) []match {
	for i := 0; i < len(value); {
		if isSpace(value[i]) || value[i] == ',' {
			i++
			continue
		}
		start := i
		for i < len(value) && !isSpace(value[i]) {
			i++
		}
		ref := bytes.TrimRight(value[start:i], ",")
		found = append(found, match{start, start + len(ref), ref})
		if value[i-1] == ',' {
			continue
		}
		for bracketed := false; i < len(value) && (bracketed || value[i] != ','); i++ {
			bracketed = value[i] == '(' || bracketed && value[i] != ')'
		}
	}
	return found
}

// Refresh returns the URL in a Refresh header or meta element, unresolved. It
// reports false for a value that is malformed or only reloads the page.
func Refresh(value string) (ref string, ok bool) {
	m, ok := scanRefresh([]byte(value))
	return string(m.ref), ok
}

// scanRefresh follows the standard's "shared declarative refresh steps".
func scanRefresh(value []byte) (m match, ok bool) {
	time := skipSpaces(value, 0)
	i := len(value) - len(bytes.TrimLeft(value[time:], "0123456789."))
	if i == time || i == len(value) || !isSpace(value[i]) && value[i] != ';' && value[i] != ',' {
		return match{}, false
	}
	if i = skipSpaces(value, i); i < len(value) && (value[i] == ';' || value[i] == ',') {
		i = skipSpaces(value, i+1)
	}
	if hasPrefixFold(value[i:], "url") {
		if equals := skipSpaces(value, i+len("url")); equals < len(value) && value[equals] == '=' {
			i = skipSpaces(value, equals+1)
		}
	}
	ref := value[i:]
	if len(ref) > 0 && (ref[0] == '"' || ref[0] == '\'') {
		ref, _, _ = bytes.Cut(ref[1:], ref[:1])
	}
	ref = bytes.Trim(ref, spaces)
	return match{i, len(value), ref}, len(ref) > 0
}
