package document

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// scanCSS finds url(), and the bare strings that @import and image-set() take.
// Each match covers a whole token, with its quotes or brackets.
func scanCSS(found []match, text []byte) []match {
	if !mayHaveURL(text) {
		return found
	}
	var (
		lexer     = css.NewLexer(parse.NewInputBytes(slices.Clip(text))) // Clipped, or the lexer writes past the end.
		importing bool                                                   // The last token was @import.
		prelude   bool                                                   // In an at-rule's head, as in @namespace, a URL is only a name.
		imageSets []bool                                                 // For each open bracket, whether it is image-set's.
	)
	for start, end := 0, 0; ; start = end {
		token, data := lexer.Next()
		end += len(data)
		switch token {
		case css.ErrorToken:
			return found
		case css.WhitespaceToken, css.CommentToken:
			continue
		case css.AtKeywordToken:
			prelude = true
		case css.SemicolonToken, css.LeftBraceToken, css.RightBraceToken:
			prelude, imageSets = false, imageSets[:0]
		case css.FunctionToken, css.LeftParenthesisToken:
			imageSets = append(imageSets, equalFold(data, "image-set(") || equalFold(data, "-webkit-image-set("))
		case css.RightParenthesisToken:
			imageSets = imageSets[:max(len(imageSets)-1, 0)]
		case css.URLToken:
			if importing || !prelude {
				_, inner, _ := bytes.Cut(data, []byte("("))
				found = append(found, match{start, end, cssValue(bytes.TrimLeft(inner, spaces))})
			}
		case css.StringToken:
			if importing || !prelude && len(imageSets) > 0 && imageSets[len(imageSets)-1] {
				found = append(found, match{start, end, cssValue(data)})
			}
		}
		importing = token == css.AtKeywordToken && equalFold(data, "@import")
	}
}

// mayHaveURL spares the lexer most style attributes, whose brackets are those of rgb() and the like.
func mayHaveURL(text []byte) bool {
	for i, c := range text {
		if c == '@' || c == '\\' || c == '(' && i >= 3 && (equalFold(text[i-3:i], "url") || equalFold(text[i-3:i], "set")) {
			return true
		}
	}
	return false
}

// cssValue decodes the quoted string, or the unquoted URL, at the start of s.
func cssValue(s []byte) (value []byte) {
	closers := spaces + ")"
	if len(s) > 0 && (s[0] == '"' || s[0] == '\'') {
		closers, s = string(s[:1]), s[1:]
	}
	for {
		i := bytes.IndexAny(s, closers+`\`)
		if i < 0 {
			return append(value, s...)
		}
		if value = append(value, s[:i]...); s[i] != '\\' {
			return value
		}
		value, s = appendCSSEscape(value, s[i+1:])
	}
}

// appendCSSEscape decodes what follows a backslash.
func appendCSSEscape(value, s []byte) (longer, rest []byte) {
	digits := s[:min(len(s), 6)]
	digits = digits[:len(digits)-len(bytes.TrimLeft(digits, "0123456789abcdefABCDEF"))]
	if len(digits) > 0 {
		code, _ := strconv.ParseInt(string(digits), 16, 32)
		if code == 0 {
			code = utf8.RuneError
		}
		value, s = utf8.AppendRune(value, rune(code)), s[len(digits):]
	}
	switch {
	case len(s) == 0, len(digits) > 0 && !isSpace(s[0]):
		return value, s
	case bytes.HasPrefix(s, []byte("\r\n")):
		return value, s[2:]
	case len(digits) > 0, s[0] == '\n', s[0] == '\r', s[0] == '\f':
		return value, s[1:]
	}
	return append(value, s[0]), s[1:]
}
