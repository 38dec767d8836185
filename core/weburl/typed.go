package weburl

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"unicode"
)

// Typed reads an address as people type or paste it. One with no scheme gets
// https, or http if it names this machine or a private network, where few
// servers have a certificate. An error names the input, less any password.
func Typed(input string) (URL, error) {
	text := unwrap(input)
	if text == "" {
		return URL{}, errors.New(`"" is not a web address: it is empty`)
	}
	u, err := guess(text)
	if err != nil {
		return URL{}, fmt.Errorf("%q is not a web address: %w", Redact(text), err)
	}
	return u, nil
}

// unwrap removes what comes along when an address is copied out of prose or code.
func unwrap(input string) string {
	text := strings.TrimFunc(input, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	for _, pair := range [][2]string{{"<", ">"}, {`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}} {
		if inner, ok := strings.CutPrefix(text, pair[0]); ok && strings.HasSuffix(inner, pair[1]) {
			return strings.TrimSpace(strings.TrimSuffix(inner, pair[1]))
		}
	}
	return text
}

func guess(text string) (URL, error) {
	if hasScheme(text) {
		return parseTyped(text)
	}
	text = strings.TrimPrefix(text, "//")
	if strings.IndexAny(text, `/\.`) == 0 {
		return URL{}, errors.New("it is a path with no host name")
	}
	u, err := parseTyped("http://" + text)
	switch {
	case err != nil:
		return URL{}, err
	case u.Username != "" && u.Password == "" && !strings.ContainsAny(text, ":/"):
		return URL{}, errors.New("it looks like an email address")
	case strings.EqualFold(Host(u.Href), "http"), strings.EqualFold(Host(u.Href), "https"):
		return URL{}, errors.New("a colon is missing after its scheme")
	case isDecimalAddress(u.Href) && !strings.Contains(text, Hostname(u.Href)):
		return URL{}, errors.New("it is a number, not a host name") // The standard reads "3000" as 0.0.11.184.
	case isLocal(Hostname(u.Href)) && !strings.HasSuffix(Host(u.Href), ":443"):
		return u, nil
	case !strings.ContainsAny(Host(u.Href), ".:") && !strings.Contains(text, ":80"):
		return URL{}, errors.New("its host name has no dot; if that is right, start it with http:// or https://")
	}
	secure, err := Parse("https://" + text)
	if strings.HasSuffix(Host(secure.Href), ":80") {
		return u, nil
	}
	return secure, err
}

// parseTyped is Parse, less the hosts that the standard allows but that only a slip of the hand produces.
func parseTyped(text string) (URL, error) {
	u, err := Parse(text)
	if name := Hostname(u.Href); strings.ContainsAny(name, `!"$&'()*+,;={}~`+"`") || strings.Contains("."+name, "..") {
		return URL{}, errors.New("its host is not a valid name or IP address")
	}
	return u, err
}

// hasScheme tells "mailto:a@b" and "ftp://x" from "localhost:3000" and "user:secret@host".
func hasScheme(text string) bool {
	name, rest, found := strings.Cut(text, ":")
	if !found || strings.ContainsAny(name, "/?#@[. ") {
		return false
	}
	switch strings.ToLower(name) {
	case "http", "https", "mailto", "javascript", "data", "tel", "sms", "file", "about", "blob", "view-source":
		return true
	case "localhost":
		return false
	}
	if strings.HasPrefix(rest, "/") {
		return true
	}
	authority, _, _ := strings.Cut(rest, "/")
	startsWithDigit := rest != "" && '0' <= rest[0] && rest[0] <= '9'
	return !startsWithDigit && !strings.Contains(authority, "@")
}

func isDecimalAddress(href string) bool {
	addr, _ := netip.ParseAddr(Hostname(href))
	return addr.Is4()
}

func isLocal(hostname string) bool {
	if addr, err := netip.ParseAddr(strings.Trim(hostname, "[]")); err == nil {
		addr = addr.Unmap()
		return addr.IsLoopback() || addr.IsPrivate() || addr.IsUnspecified()
	}
	return strings.HasSuffix("."+strings.TrimSuffix(hostname, "."), ".localhost")
}

// Redact makes text that may not be a valid URL fit for a message: it drops
// whatever could be a password, and cuts it short.
func Redact(text string) string {
	if at := strings.LastIndexByte(text, '@'); at >= 0 && !strings.HasPrefix(text, "mailto:") {
		user := 0
		if i := strings.Index(text[:at], ":/"); i >= 0 && !strings.Contains(text[:i], ":") {
			user = i + len(":/")
		}
		if colon := strings.IndexByte(text[user:at], ':'); colon >= 0 {
			text = text[:user+colon] + text[at:]
		}
	}
	const most = 200
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}
