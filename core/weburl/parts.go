package weburl

import "strings"

// The functions in this file take a canonical string and return a piece of it,
// without allocating. Given any other string they return nonsense but never panic.

// Scheme returns "http" or "https".
func Scheme(href string) string {
	scheme, _, _ := strings.Cut(href, ":")
	return scheme
}

// Origin returns the scheme, host and any port, as in "https://example.com:8443".
func Origin(href string) string {
	// A host is never empty, so the path's slash cannot come sooner in either scheme.
	const from = len("https://")
	if len(href) > from {
		if i := strings.IndexByte(href[from:], '/'); i >= 0 {
			return href[:from+i]
		}
	}
	return href
}

// Host returns the host name, with the port unless it is the scheme's default.
func Host(href string) string {
	origin := Origin(href)
	return origin[strings.LastIndexByte(origin, '/')+1:]
}

// Hostname returns the host without its port. An IPv6 address keeps its brackets.
func Hostname(href string) string {
	host := Host(href)
	if i := strings.LastIndexByte(host, ':'); i >= 0 && !strings.HasSuffix(host, "]") {
		return host[:i]
	}
	return host
}

// Target returns the path and query, as a request line has them.
func Target(href string) string { return href[len(Origin(href)):] }

// Path returns the path, which starts with a slash.
func Path(href string) string {
	path, _, _ := strings.Cut(Target(href), "?")
	return path
}

// Query returns the query without its "?".
func Query(href string) string {
	_, query, _ := strings.Cut(href, "?")
	return query
}
