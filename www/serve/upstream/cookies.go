package upstream

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"
)

// Browsers have much the same limits. A site that names a new cookie on each
// page would otherwise end up refusing the header.
const maxCookies, maxCookieSize = 150, 4096

// A jar holds one session's cookies. They never leave the relay.
type jar struct{ cookies *cookiejar.Jar }

func newJar() jar {
	cookies, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // It cannot fail.
	return jar{cookies}
}

// addTo merges the jar into req's Cookie header. Where the site has set a cookie
// that the user also gave, the site's is the newer, as it would be in a browser.
func (j jar) addTo(req *http.Request) {
	stored := j.cookies.Cookies(req.URL)
	stored = stored[max(0, len(stored)-maxCookies):]
	pairs := slices.DeleteFunc(cookiePairs(req), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(stored, func(c *http.Cookie) bool { return c.Name == name })
	})
	for _, cookie := range stored {
		pairs = append(pairs, pairOf(cookie))
	}
	if len(pairs) > 0 {
		req.Header.Set("Cookie", strings.Join(pairs, "; "))
	}
}

// takeFrom stores res's cookies, and reports whether they differ from req's. It
// does not compare with the jar, which a concurrent answer may have just changed.
func (j jar) takeFrom(req *http.Request, res *http.Response) (changed bool) {
	cookies := parseCookies(res.Header["Set-Cookie"])
	if len(cookies) == 0 {
		return false
	}
	j.cookies.SetCookies(req.URL, cookies)
	sent := cookiePairs(req)
	return slices.ContainsFunc(cookies, func(c *http.Cookie) bool {
		if c.MaxAge < 0 || (c.MaxAge == 0 && !c.Expires.IsZero() && c.Expires.Before(time.Now())) {
			return slices.ContainsFunc(sent, func(pair string) bool { return strings.HasPrefix(pair, c.Name+"=") })
		}
		return !slices.Contains(sent, pairOf(c))
	})
}

// cookiePairs keeps each pair as it was typed. http.Request.Cookies would drop
// some that browsers send, such as those that hold JSON.
func cookiePairs(req *http.Request) (pairs []string) {
	for pair := range strings.SplitSeq(strings.Join(req.Header["Cookie"], ";"), ";") {
		if pair = strings.TrimSpace(pair); pair != "" {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// parseCookies escapes each value for its stay in the jar, and pairOf restores
// it. net/http would drop values that browsers keep, such as JSON or Korean text.
func parseCookies(lines []string) (cookies []*http.Cookie) {
	for _, line := range lines {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, ok := strings.Cut(pair, "=")
		cookie, err := http.ParseSetCookie(name + "=" + url.QueryEscape(strings.TrimSpace(value)) + ";" + attributes)
		if ok && err == nil && len(pair) <= maxCookieSize {
			cookies = append(cookies, cookie)
		}
	}
	return cookies
}

func pairOf(c *http.Cookie) string {
	value, _ := url.QueryUnescape(c.Value) // parseCookies escaped it.
	return c.Name + "=" + value
}
