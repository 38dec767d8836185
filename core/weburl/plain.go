package weburl

import "strings"

// A class is a set of the URL parts in which a byte stands for itself.
type class uint8

const (
	inHost class = 1 << iota
	inPath
	inQuery
	inFragment
)

var classes = func() (table [256]class) {
	add := func(chars string, to class) {
		for _, c := range []byte(chars) {
			table[c] |= to
		}
	}
	add("abcdefghijklmnopqrstuvwxyz0123456789-.", inHost|inPath|inQuery|inFragment)
	add("ABCDEFGHIJKLMNOPQRSTUVWXYZ_~!$&()*+,;=:@/%[]", inPath|inQuery|inFragment)
	add("'", inPath|inFragment)
	add("?{}|^", inQuery|inFragment)
	return table
}()

// all reports whether every byte of s is in the class.
func all(s string, in class) bool {
	for i := range len(s) {
		in &= classes[s[i]]
	}
	return in != 0
}

// resolvePlain resolves the references that need no escaping and no
// normalising beyond leading "./" and "../", which is nearly all of them. It
// declines the rest, and never decides that a reference is invalid.
func resolvePlain(base, ref string) (u URL, ok bool) {
	ref, u.Fragment, _ = strings.Cut(ref, "#")
	path, query, _ := strings.Cut(ref, "?")
	if !all(path, inPath) || !all(query, inQuery) || !all(u.Fragment, inFragment) {
		return URL{}, false
	}
	var prefix string
	switch {
	case strings.HasPrefix(path, "https://"), strings.HasPrefix(path, "http://"):
		ok = isPlainAuthority(path[strings.IndexByte(path, '/')+2:])
	case base == "":
	case ref == "":
		prefix, ok = base, true
	case path == "":
		prefix, _, _ = strings.Cut(base, "?")
		ok = true
	case strings.HasPrefix(path, "//"):
		prefix, ok = base[:len(Scheme(base))+1], isPlainAuthority(path[2:])
	case path[0] == '/':
		prefix, ok = Origin(base), true
	case strings.IndexByte(path, ':') < 0: // With a colon, it may have a scheme.
		var used int
		prefix, used = climb(base, path)
		ref, path, ok = ref[used:], path[used:], true
	}
	if !ok || mayHaveDotSegment(path) {
		return URL{}, false
	}
	if prefix == "" {
		ref = strings.Clone(ref) // A short URL must not keep a whole page's text alive.
	}
	u.Href = prefix + ref
	return u, true
}

// climb follows the leading "./" and "../" of path from base's folder. It
// returns the folder reached and how much of path it used.
func climb(base, path string) (folder string, used int) {
	root := len(Origin(base)) + 1
	folder, _, _ = strings.Cut(base, "?")
	folder = folder[:strings.LastIndexByte(folder, '/')+1]
	for {
		switch {
		case strings.HasPrefix(path[used:], "./"):
			used += len("./")
		case strings.HasPrefix(path[used:], "../"):
			used += len("../")
			if len(folder) > root {
				folder = folder[:strings.LastIndexByte(folder[:len(folder)-1], '/')+1]
			}
		default:
			return folder, used
		}
	}
}

// mayHaveDotSegment reports whether a segment starts with a dot, escaped or not.
func mayHaveDotSegment(path string) bool {
	for path != "" {
		if path[0] == '.' || strings.HasPrefix(path, "%2e") || strings.HasPrefix(path, "%2E") {
			return true
		}
		_, path, _ = strings.Cut(path, "/")
	}
	return false
}

// isPlainAuthority reports whether s starts with a host and port that are
// already canonical, followed by a path.
func isPlainAuthority(s string) bool {
	authority, _, hasPath := strings.Cut(s, "/")
	host, port, hasPort := strings.Cut(authority, ":")
	if !hasPath || !all(host, inHost) {
		return false
	}
	if hasPort && (!isDecimal(port, 65535) || port == "80" || port == "443") {
		return false
	}
	if last := host[strings.LastIndexByte(host, '.')+1:]; last != "" && last[0] >= 'a' {
		return true
	}
	// A host that ends in a number is an IPv4 address, of which one spelling is canonical.
	for part := range strings.SplitSeq(host, ".") {
		if !isDecimal(part, 255) {
			return false
		}
	}
	return strings.Count(host, ".") == 3
}

// isDecimal reports whether s is a number up to limit, with no leading zero.
func isDecimal(s string, limit int) bool {
	n := 0
	for i := range len(s) {
		n = 10*n + int(s[i]-'0')
		if s[i]-'0' > 9 || n > limit {
			return false
		}
	}
	return s == "0" || s != "" && s[0] != '0'
}
