package spider

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"spinneret/core/crawl"
	"spinneret/core/fetch"
	"spinneret/core/weburl"
)

// A Login is a crawl's credentials. They live in memory only.
type Login struct {
	headers map[string]string // By lower-case name, for every start origin.
	basic   map[string]string // Origin to Authorization, from start URLs.
	given   bool
}

func basicAuth(userAndPassword string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(userAndPassword))
}

func (l *Login) takeFrom(start weburl.URL) {
	if start.Username == "" && start.Password == "" {
		return
	}
	if l.basic == nil {
		l.basic = map[string]string{}
	}
	l.basic[weburl.Origin(start.Href)], l.given = basicAuth(start.Username+":"+start.Password), true
}

// update takes any credentials in options, and notes their names in summary. It
// fails if the crawl had credentials and has not been given them again.
func (l *Login) update(options crawl.Options, summary *crawl.Summary) error {
	if options.Headers != nil || options.Auth != "" {
		l.headers, l.given = map[string]string{}, true
		for name, value := range options.Headers {
			l.headers[strings.ToLower(name)] = strings.TrimSpace(value)
		}
		if options.Auth != "" {
			l.headers["authorization"] = basicAuth(options.Auth)
		}
	}
	if !l.given && len(summary.Login) > 0 {
		return fmt.Errorf("this crawl used credentials (%s), which are never stored: give the option headers or auth again, or empty headers to go on without",
			strings.Join(summary.Login, ", "))
	}
	names := slices.AppendSeq(slices.Clone(summary.Login), maps.Keys(l.headers))
	if len(l.basic) > 0 {
		names = append(names, "authorization")
	}
	slices.Sort(names)
	summary.Login = slices.Compact(names)
	return nil
}

// access holds the origins that the user gave, which may be private, with the
// headers that each is sent. No other origin gets either.
type access map[string]fetch.Header

func (a access) grant(origin string, login *Login) {
	var header fetch.Header
	for _, name := range slices.Sorted(maps.Keys(login.headers)) {
		header.Add(name, login.headers[name])
	}
	if basic := login.basic[origin]; basic != "" && header.Get("authorization") == "" {
		header.Add("authorization", basic)
	}
	a[origin] = header
}

func (a access) request(url string) fetch.Request {
	header, given := a[weburl.Origin(url)]
	return fetch.Request{URL: url, Header: header, Private: given}
}

func (a access) hosts() map[string]bool {
	hosts := map[string]bool{}
	for origin := range a {
		hosts[weburl.Host(origin+"/")] = true
	}
	return hosts
}

// keepsAccess reports whether a redirect stays on its origin, or only upgrades it to https.
func keepsAccess(from, to string) bool {
	return weburl.Origin(from) == weburl.Origin(to) ||
		weburl.Scheme(from) == "http" && weburl.Scheme(to) == "https" && weburl.Hostname(from) == weburl.Hostname(to)
}
