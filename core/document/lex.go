package document

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// The tokenizer gives a tag's attributes but not where they are. The functions
// here find that out, by the same rules, for code that cuts or edits the source.

// A rawAttribute locates one attribute in the source.
type rawAttribute struct {
	name  span
	value span // With any quotes. Empty, at the end of the name, if there is none.
}

// nameEnd returns the end of the tag name that starts at i.
func nameEnd(s []byte, i int) int {
	for i < len(s) && delimiters[s[i]]&endsTagName == 0 {
		i++
	}
	return i
}

// The things that a byte can end.
const (
	endsTagName = 1 << iota
	endsAttributeName
	endsBareValue
)

var delimiters = func() (table [256]uint8) {
	for _, c := range []byte(spaces + ">") {
		table[c] = endsTagName | endsAttributeName | endsBareValue
	}
	table['/'] = endsTagName | endsAttributeName
	table['='] = endsAttributeName
	return table
}()

// lexAttributes appends the attributes of the tag whose name ends at i. It
// returns the offset after the ">", or -1 if the source ends first.
func lexAttributes(found []rawAttribute, s []byte, i int) (attributes []rawAttribute, end int) {
	for i < len(s) {
		if c := s[i]; c == '>' {
			return found, i + 1
		} else if delimiters[c]&endsTagName != 0 {
			i++
			continue
		}
		start := i
		for i++; i < len(s) && delimiters[s[i]]&endsAttributeName == 0; {
			i++
		}
		a := rawAttribute{span{start, i}, span{i, i}}
		if i = skipSpaces(s, i); i < len(s) && s[i] == '=' {
			start = skipSpaces(s, i+1)
			if i = start; i < len(s) && (s[i] == '"' || s[i] == '\'') {
				length := bytes.IndexByte(s[i+1:], s[i])
				if length < 0 {
					break
				}
				i += length + 2
			} else {
				for i < len(s) && delimiters[s[i]]&endsBareValue == 0 {
					i++
				}
			}
			a.value = span{start, i}
		}
		found = append(found, a)
	}
	return found, -1
}

// endsItself reports whether the tag at the end of s, with these attributes, is self-closing.
func endsItself(s []byte, attributes []rawAttribute) bool {
	slash := len(s) - len("/>")
	return s[slash] == '/' && (len(attributes) == 0 || attributes[len(attributes)-1].value.end <= slash)
}

// commentLength measures the comment, doctype or CDATA section that s starts with.
func commentLength(s []byte, allowCDATA bool) int {
	const open = len("<!--")
	isComment := bytes.HasPrefix(s, []byte("<!--"))
	isCDATA := allowCDATA && bytes.HasPrefix(s, []byte("<![CDATA["))
	for end := 0; ; end++ {
		i := bytes.IndexByte(s[end:], '>')
		if i < 0 {
			return len(s)
		}
		end += i
		switch {
		case isComment:
			if body := s[open:end]; len(body) == 0 || string(body) == "-" ||
				bytes.HasSuffix(body, []byte("--")) || bytes.HasSuffix(body, []byte("--!")) {
				return end + 1
			}
		case !isCDATA, bytes.HasSuffix(s[:end], []byte("]]")):
			return end + 1
		}
	}
}

// rawTextLength measures the text before the end tag of the named element.
func rawTextLength(s []byte, name string) int {
	for end := 0; ; end++ {
		i := bytes.IndexByte(s[end:], '<')
		if i < 0 {
			return len(s)
		}
		end += i
		after := end + len("</") + len(name)
		if after < len(s) && s[end+1] == '/' && hasPrefixFold(s[end+2:], name) && delimiters[s[after]]&endsTagName != 0 {
			return end
		}
	}
}

// lookupAtom is atom.Lookup, without the hashing for the commonest names.
func lookupAtom(name []byte) atom.Atom {
	switch string(name) {
	case "a":
		return atom.A
	case "span":
		return atom.Span
	case "code":
		return atom.Code
	}
	return atom.Lookup(name)
}
