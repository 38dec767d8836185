// Package weburl parses and resolves http(s) URLs as a browser does.
//
// The rest of the project holds a URL as a canonical string: serialised by the
// WHATWG URL standard, with no fragment and no user name or password. Two
// canonical strings name the same resource exactly when they are equal.
package weburl

import (
	"cmp"
	"errors"
	"strings"

	urlerrors "github.com/nlnwa/whatwg-url/errors"
	whatwg "github.com/nlnwa/whatwg-url/url"
)

// ErrScheme reports a valid URL that is neither http nor https.
var ErrScheme = errors.New("only http and https URLs are supported")

// A URL is a canonical string and the parts that were taken out of it.
type URL struct {
	Href     string // Canonical.
	Fragment string // Percent-encoded, without the "#".
	// Username and Password are percent-decoded, as basic authentication sends them.
	Username, Password string
}

// The library is behind the standard in two ways. This is one: "^" is escaped
// in a path. parseUnverified is the other.
var (
	escapeCaret = whatwg.WithPathPercentEncodeSet(whatwg.PathPercentEncodeSet.Set('^'))
	parser      = whatwg.NewParser(escapeCaret)
)

// Parse reads an absolute URL. Its errors never repeat the input, which may hold a password.
func Parse(raw string) (URL, error) { return Resolve("", raw) }

// Resolve reads ref relative to base, which is canonical or empty.
func Resolve(base, ref string) (URL, error) {
	if u, ok := resolvePlain(base, ref); ok {
		return u, nil
	}
	return resolveAny(base, ref)
}

// resolveAny is the standard's whole algorithm, at some twenty times the cost of resolvePlain.
func resolveAny(base, ref string) (URL, error) {
	parsed, err := parser.ParseRef(base, ref)
	if urlerrors.Type(err) == urlerrors.DomainToASCII {
		parsed, err = parseUnverified(base, ref)
	}
	if err != nil {
		return URL{}, describe(err)
	}
	if scheme := parsed.Scheme(); scheme != "http" && scheme != "https" {
		return URL{}, ErrScheme
	}
	u := URL{Fragment: parsed.Fragment(), Username: Unescape(parsed.Username()), Password: Unescape(parsed.Password())}
	parsed.SetUsername("")
	parsed.SetPassword("")
	u.Href = parsed.Href(true)
	return u, nil
}

// parseUnverified accepts an ASCII host whose "xn--" labels are not valid
// Punycode, by showing the library a host without them.
func parseUnverified(base, ref string) (*whatwg.Url, error) {
	var hidden string
	hide := whatwg.WithPreParseHostFunc(func(_ *whatwg.Url, host string) string {
		hidden = ""
		if lower := strings.ToLower(host); len(lower) == len(host) && all(lower, inHost) && strings.Contains(lower, "xn--") {
			hidden = lower
			return strings.ReplaceAll(lower, "xn--", "xn")
		}
		return host
	})
	restore := whatwg.WithPostParseHostFunc(func(_ *whatwg.Url, host string) string { return cmp.Or(hidden, host) })
	return whatwg.NewParser(escapeCaret, hide, restore).ParseRef(base, ref)
}

// describe replaces the library's error, which quotes the whole input.
func describe(err error) error {
	switch urlerrors.Type(err) {
	case urlerrors.MissingSchemeNonRelativeURL:
		return errors.New("it does not start with http:// or https://")
	case urlerrors.HostMissing, urlerrors.InvalidCredentials:
		return errors.New("it has no host name")
	case urlerrors.PortInvalid, urlerrors.PortOutOfRange:
		return errors.New("its port is not a number up to 65535")
	default:
		return errors.New("its host is not a valid name or IP address")
	}
}

// CutFragment splits a reference so that links which differ only by fragment
// can share one resolution. The fragment is as it would be in the resolved URL.
// The rest keeps its "#", because spaces before one are part of the URL.
func CutFragment(ref string) (rest, fragment string) {
	i := strings.IndexByte(ref, '#')
	if i < 0 {
		return ref, ""
	}
	rest, fragment = ref[:i+1], ref[i+1:]
	if !all(fragment, inFragment) {
		u, _ := resolveAny("", "http://h/#"+fragment) // No fragment is invalid.
		fragment = u.Fragment
	}
	return rest, fragment
}
