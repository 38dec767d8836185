package document

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// spaces are the characters that HTML and CSS count as white space.
const spaces = " \t\n\f\r"

func isSpace(c byte) bool {
	return c == ' ' || c-'\t' < 5 && c != '\v'
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func toLower(c byte) byte {
	if c-'A' < 26 {
		return c | 0x20
	}
	return c
}

func skipSpaces(s []byte, i int) int {
	for i < len(s) && isSpace(s[i]) {
		i++
	}
	return i
}

// hasPrefixFold compares ASCII without regard to case. The prefix is in lower case.
func hasPrefixFold(s []byte, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if toLower(s[i]) != prefix[i] {
			return false
		}
	}
	return true
}

func equalFold(s []byte, lower string) bool { return len(s) == len(lower) && hasPrefixFold(s, lower) }

// indexFold finds a word that is in lower case and starts with a letter, or returns -1.
func indexFold(s []byte, word string) int {
	for i, c := range s {
		if c|0x20 == word[0] && hasPrefixFold(s[i:], word) {
			return i
		}
	}
	return -1
}

// countLines counts newlines eight bytes at a time. In wasm, bytes.Count takes them one by one.
func countLines(s []byte) (n int) {
	for ; len(s) >= 32; s = s[32:] {
		b := (*[32]byte)(s)
		n += bits.OnesCount64(newlines(b[0:]) | newlines(b[8:])>>1 | newlines(b[16:])>>2 | newlines(b[24:])>>3)
	}
	for ; len(s) >= 8; s = s[8:] {
		n += bits.OnesCount64(newlines(s))
	}
	for _, c := range s {
		if c == '\n' {
			n++
		}
	}
	return n
}

// newlines sets the top bit of each of the first eight bytes that is a newline.
func newlines(s []byte) uint64 {
	const each, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	x := binary.LittleEndian.Uint64(s) ^ '\n'*each
	return ^(x&low + low | x | low)
}

// appendWords adds text to line with its white space collapsed, and stops once
// the line is surely over limit. The result is the same however the text is cut up.
func appendWords(line, text []byte, limit int) []byte {
	word := 0 // Most link texts are one word, and copying is quicker than appending by the byte.
	for most := min(len(text), limit+2-len(line)); word < most && text[word] > ' '; {
		word++
	}
	line = append(line, text[:word]...)
	for _, c := range text[word:] {
		switch {
		case len(line) > limit+1:
			return line
		case c > ' ':
			line = append(line, c)
		case isSpace(c) && len(line) > 0 && line[len(line)-1] != ' ':
			line = append(line, ' ')
		}
	}
	return line
}

// endWords finishes what appendWords built.
func endWords(line []byte, limit int) []byte {
	if n := len(line); n > 0 && line[n-1] == ' ' {
		line = line[:n-1]
	}
	if len(line) <= limit {
		return line
	}
	for limit > 0 && !utf8.RuneStart(line[limit]) {
		limit--
	}
	return append(line[:limit], "…"...)
}
