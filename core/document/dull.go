package document

import (
	"bytes"
	"slices"
	"strings"
)

// Most of a page is text and tags such as <span class="x">, which tell us
// nothing. A state machine runs over those at one table look-up a byte, with no
// branches, which is what wasm is quickest at. It follows the tokenizer's
// states, and stops at any tag that might matter.

// A state is the offset of its row in the machine, so that a step needs no shift.
type state = uint16

const row = 256

const (
	inText state = iota * row
	inTagOpen
	inEndTagOpen
	inTagName
	beforeAttribute
	inAttributeName
	afterAttributeName
	beforeValue
	inDoubleQuotes
	inSingleQuotes
	inBareValue
	firstWordState // From here, each state is a prefix of a name that stops the machine.

	// Once stopped, the machine counts the bytes that it overruns.
	stopped state = (256 - block) * row
	block         = 16
)

type machine [256 * row]state

var dullMarkup = newMachine()

func newMachine() *machine {
	m := &machine{}
	// set fills a row. A "<" within a tag stops the machine, so that the last
	// "<" before any stop is always where that tag begins.
	set := func(from, otherwise state, on map[string]state) {
		for c := range state(row) {
			m[from+c] = otherwise
		}
		m[from+'<'] = stopped
		for chars, to := range on {
			for _, c := range []byte(chars) {
				m[from+state(c)] = to
			}
		}
	}
	type on = map[string]state
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	set(inText, inText, on{"<": inTagOpen})
	set(inTagOpen, inText, on{"<": inTagOpen, "/": inEndTagOpen, "!?": stopped, letters: inTagName})
	set(inEndTagOpen, stopped, on{letters: inTagName})
	set(inTagName, inTagName, on{spaces + "/": beforeAttribute, ">": inText})
	set(beforeAttribute, inAttributeName, on{spaces + "/": beforeAttribute, ">": inText})
	for _, name := range []state{inAttributeName, afterAttributeName} {
		set(name, inAttributeName, on{spaces: afterAttributeName, "/": beforeAttribute, "=": beforeValue, ">": inText})
	}
	set(beforeValue, inBareValue, on{spaces: beforeValue, `"`: inDoubleQuotes, "'": inSingleQuotes, ">": inText})
	set(inDoubleQuotes, inDoubleQuotes, on{`"`: beforeAttribute})
	set(inSingleQuotes, inSingleQuotes, on{"'": beforeAttribute})
	set(inBareValue, inBareValue, on{spaces: beforeAttribute, ">": inText})
	for overrun := range state(block - 1) {
		next := stopped + (overrun+1)*row
		set(stopped+overrun*row, next, on{"<": next})
	}

	free := m.stopAt(notableElements[:], []state{inTagOpen, inEndTagOpen}, inTagName, spaces+"/>", firstWordState)
	m.stopAt(notableAttributes, []state{beforeAttribute, afterAttributeName}, inAttributeName, spaces+"/>=", free)
	return m
}

// stopAt makes the machine stop when one of the words, begun in one of the
// starts, is followed by one of the ends. Other words carry on in state other.
// It takes new states from free, and returns the next.
func (m *machine) stopAt(words []string, starts []state, other state, ends string, free state) state {
	for _, word := range words {
		from := starts
		for i := range len(word) {
			to := m[from[0]+state(word[i])]
			if to == other {
				to, free = free, free+row
				copy(m[to:][:row], m[other:])
			}
			for _, s := range from {
				m[s+state(word[i])], m[s+state(strings.ToUpper(word)[i])] = to, to
			}
			from = []state{to}
		}
		for _, c := range []byte(ends) {
			m[from[0]+state(c)] = stopped
		}
	}
	return free
}

// notableElements count even with no attributes. A test holds the list to what the skim keeps.
var notableElements = [...]string{
	"script", "style", "title", "textarea", "iframe", "noembed", "noframes", "xmp", "plaintext", "svg", "math", "template",
}

// notableAttributes make their element count.
var notableAttributes = func() []string {
	names := []string{"id", "name", "style"}
	for _, s := range htmlSources {
		if !slices.Contains(names, s.attribute) {
			names = append(names, s.attribute)
		}
	}
	return names
}()

// skip starts in text at i, and returns the offset of the next markup that might matter, or len(s).
func (m *machine) skip(s []byte, i int) int {
	at, rest := inText, s[i:]
	for len(rest) >= block && at < stopped {
		b := (*[block]byte)(rest)
		at = m[m[m[m[at|state(b[0])]|state(b[1])]|state(b[2])]|state(b[3])]
		at = m[m[m[m[at|state(b[4])]|state(b[5])]|state(b[6])]|state(b[7])]
		at = m[m[m[m[at|state(b[8])]|state(b[9])]|state(b[10])]|state(b[11])]
		at = m[m[m[m[at|state(b[12])]|state(b[13])]|state(b[14])]|state(b[15])]
		rest = rest[block:]
	}
	for len(rest) > 0 && at < stopped {
		at, rest = m[at|state(rest[0])], rest[1:]
	}
	if at < stopped {
		return len(s)
	}
	stop := len(s) - len(rest) - 1 - int(at-stopped)/row
	return bytes.LastIndexByte(s[:stop], '<')
}
