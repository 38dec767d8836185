package weburl

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// maxMemo bounds the bytes that a Resolver remembers. Past it the memo starts
// again, which costs little: what recurs is a site's menus, and they are soon back.
const maxMemo = 2 << 20

// A Resolver resolves the links of one document after another, and remembers
// the ones that were slow. The zero value has no base. It is not safe for
// concurrent use.
type Resolver struct {
	base     string
	encoding encoding.Encoding
	memo     map[memoKey]outcome
	memoSize int
}

type memoKey struct{ base, ref string }

type outcome struct {
	url URL
	err error
}

// Reset starts a document. The base is canonical. Queries are written in the
// encoding enc, where nil means UTF-8.
func (r *Resolver) Reset(base string, enc encoding.Encoding) { r.base, r.encoding = base, enc }

// Resolve reads ref relative to the document's base.
func (r *Resolver) Resolve(ref string) (URL, error) {
	if u, ok := resolvePlain(r.base, ref); ok {
		return u, nil
	}
	if hasOtherScheme(ref) {
		return URL{}, ErrScheme
	}
	if r.encoding != nil {
		ref = encodeQuery(ref, r.encoding)
	}
	key := memoKey{relevantBase(r.base, ref), ref}
	found, ok := r.memo[key]
	if !ok {
		key = memoKey{strings.Clone(key.base), strings.Clone(ref)}
		found.url, found.err = resolveAny(key.base, key.ref)
		r.remember(key, found)
	}
	return found.url, found.err
}

func (r *Resolver) remember(key memoKey, found outcome) {
	const overhead = 128
	size := overhead + 2*(len(key.base)+len(key.ref))
	if r.memo == nil || r.memoSize+size > maxMemo {
		r.memo, r.memoSize = map[memoKey]outcome{}, 0
	}
	r.memo[key] = found
	r.memoSize += size
}

// hasOtherScheme spots mailto:, data: and the like, which can be many and long.
func hasOtherScheme(ref string) bool {
	i := 0
	for i < len(ref) && 'a' <= ref[i] && ref[i] <= 'z' {
		i++
	}
	return i > 0 && i < len(ref) && ref[i] == ':' && ref[:i] != "http" && ref[:i] != "https"
}

// relevantBase drops the parts of base that cannot affect ref, so that pages share memo entries.
func relevantBase(base, ref string) string {
	switch {
	case base == "", strings.HasPrefix(ref, "https://"), strings.HasPrefix(ref, "http://"):
		return ""
	case strings.HasPrefix(ref, "/"):
		return base[:min(len(Origin(base))+1, len(base))]
	case ref == "", ref[0] <= ' ', ref[0] == '?', ref[0] == '#', strings.Contains(ref, ":"):
		return base
	}
	folder, _ := climb(base, "")
	return folder
}

// encodeQuery escapes the non-ASCII characters of ref's query in a legacy
// encoding. One that the encoding lacks becomes an escaped "&#NNN;".
func encodeQuery(ref string, enc encoding.Encoding) string {
	beforeFragment, _, _ := strings.Cut(ref, "#")
	start := strings.IndexByte(beforeFragment, '?')
	if start < 0 {
		return ref
	}
	encoder := encoding.HTMLEscapeUnsupported(enc.NewEncoder())
	var out strings.Builder
	out.WriteString(ref[:start])
	for query := beforeFragment[start:]; query != ""; {
		n := strings.IndexFunc(query, func(r rune) bool { return r < utf8.RuneSelf })
		if n == 0 {
			out.WriteByte(query[0])
			query = query[1:]
			continue
		}
		if n < 0 {
			n = len(query)
		}
		encoded, _ := encoder.String(query[:n]) // With escapes, every character can be written.
		also := "#"
		if strings.Contains(encoded, "&#") {
			also = "&#;"
		}
		out.WriteString(EscapeBytes(encoded, also))
		query = query[n:]
	}
	return out.String() + ref[len(beforeFragment):]
}
