package upstream

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"spinneret/core/fetch"
	"spinneret/core/weburl"
)

const (
	accept         = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
	acceptEncoding = "gzip, deflate, br, zstd"
)

func newRequest(ctx context.Context, req *fetch.Request, userAgent string) (*http.Request, *fetch.Failure) {
	target := exactURL(req.URL)
	if target == nil {
		return nil, &fetch.Failure{Fault: fetch.Forbidden, Detail: "the relay fetches only canonical http and https URLs"}
	}
	header := make(http.Header, 8)
	for i := 0; i+1 < len(req.Header); i += 2 {
		name, value := req.Header[i], req.Header[i+1]
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, &fetch.Failure{Fault: fetch.Forbidden, Detail: "the header " + strconv.Quote(name) + " has a character that HTTP does not allow"}
		}
		header.Add(name, value)
	}
	for _, field := range [...][2]string{
		{"User-Agent", userAgent}, {"Accept", accept}, {"Accept-Encoding", acceptEncoding},
		{"If-None-Match", req.ETag}, {"If-Modified-Since", req.LastModified},
	} {
		if name, value := field[0], field[1]; header[name] == nil && value != "" && httpguts.ValidHeaderFieldValue(value) {
			header.Set(name, value)
		}
	}
	out := &http.Request{Method: http.MethodGet, URL: target, Host: header.Get("Host"), Header: header}
	if req.Head {
		out.Method = http.MethodHead
	}
	return out.WithContext(ctx), nil
}

// exactURL builds a URL whose request target is canonical's, byte for byte, or
// returns nil. url.Parse would refuse /50%off and rewrite /a|b.
func exactURL(canonical string) *url.URL {
	scheme, rest, _ := strings.Cut(canonical, "://")
	if (scheme != "http" && scheme != "https") || strings.IndexByte(rest, '/') < 1 ||
		strings.ContainsFunc(rest, func(r rune) bool { return r <= ' ' || r >= 0x7f }) {
		return nil
	}
	path, query, hasQuery := strings.Cut(weburl.Target(canonical), "?")
	u := &url.URL{Scheme: scheme, Host: weburl.Host(canonical), Opaque: path, RawQuery: query, ForceQuery: hasQuery}
	if !strings.HasPrefix(path, "//") {
		u.Path = path // Cookies match on it.
		return u
	}
	// net/url takes an Opaque that starts with two slashes for a host and a path.
	u.Opaque, u.RawPath = "", path
	u.Path, _ = url.PathUnescape(path)
	if u.EscapedPath() != path {
		// The absolute form, which every server must accept, is the only exact one left.
		u.Opaque, u.Path = "//"+u.Host+path, path
	}
	return u
}
