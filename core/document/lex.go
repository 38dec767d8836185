package document

import "bytes"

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
