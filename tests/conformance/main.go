// Conformance scores the spider's URL resolver and robots.txt reader on two
// public suites, and fails if either score is below what the project promises.
//
//	go run ./tests/conformance SUITES_DIR
//
// The folder holds wpt-urltestdata.json, which is url/resources/urltestdata.json
// of web-platform-tests, and robots-spec.json, which is the standard
// expectations of google/robotstxt-spec-test as a JSON list.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"spinneret/core/robots"
	"spinneret/core/weburl"
)

type suite struct {
	name, file   string
	least, cases int
	run          func(data []byte) (score, error)
}

type score struct {
	total    int
	failures []string
}

func (s *score) check(ok bool, format string, args ...any) {
	if s.total++; !ok {
		s.failures = append(s.failures, fmt.Sprintf(format, args...))
	}
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: conformance SUITES_DIR")
		os.Exit(2)
	}
	err := errors.Join(
		suite{"robots.txt", "robots-spec.json", 124, 124, scoreRobots}.report(os.Args[1]),
		suite{"WPT http(s) URLs", "wpt-urltestdata.json", 241, 248, scoreURLs}.report(os.Args[1]),
	)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func (s suite) report(dir string) error {
	data, err := os.ReadFile(filepath.Join(dir, s.file))
	if err != nil {
		return err
	}
	result, err := s.run(data)
	if err != nil {
		return fmt.Errorf("%s: %w", s.file, err)
	}
	passed := result.total - len(result.failures)
	fmt.Printf("%s: %d of %d\n", s.name, passed, result.total)
	for _, failure := range result.failures {
		fmt.Println("  " + failure)
	}
	if passed < s.least || len(result.failures) > s.cases-s.least {
		return fmt.Errorf("%s: below the promised %d of %d", s.name, s.least, s.cases)
	}
	return nil
}

func scoreRobots(data []byte) (s score, err error) {
	var cases []struct {
		File, URL, Agent string
		Robots           []byte `json:"robotsBase64"`
		Allowed          bool
	}
	err = json.Unmarshal(data, &cases)
	for _, c := range cases {
		// The suite gives a URL as it would be requested, so it is not parsed again.
		allowed := robots.Parse(c.Robots, c.Agent).Allows(weburl.Target(c.URL))
		s.check(allowed == c.Allowed, "%s: %s for %s: allowed is %t", c.File, c.URL, c.Agent, allowed)
	}
	return s, err
}

type urlCase struct {
	Input, Base, Href, Username, Password string
}

// want is the case's result, in the form that the spider holds it.
func (c urlCase) want() weburl.URL {
	href, fragment, _ := strings.Cut(c.Href, "#")
	if c.Username != "" || c.Password != "" {
		_, rest, _ := strings.Cut(href, "@")
		href = weburl.Scheme(href) + "://" + rest
	}
	return weburl.URL{Href: href, Fragment: fragment, Username: weburl.Unescape(c.Username), Password: weburl.Unescape(c.Password)}
}

func scoreURLs(data []byte) (s score, err error) {
	var entries []json.RawMessage
	if err := json.Unmarshal(data, &entries); err != nil {
		return s, err
	}
	var resolver weburl.Resolver
	for _, entry := range entries {
		if entry[0] == '"' { // A comment.
			continue
		}
		var c urlCase
		if err := json.Unmarshal(entry, &c); err != nil {
			return s, err
		}
		got, err := resolve(&resolver, c.Base, c.Input)
		switch scheme := weburl.Scheme(c.Href); {
		case scheme == "http" || scheme == "https":
			s.check(err == nil && got == c.want(), "%q against %q: got %q (error: %v), want %q", c.Input, c.Base, got, err, c.want())
		case strings.HasPrefix(scheme, "http"): // One case only looks like http, and has to be refused.
			s.check(errors.Is(err, weburl.ErrScheme), "%q: got %q (error: %v), want a refusal", c.Input, got, err)
		}
	}
	return s, nil
}

// resolve takes the same steps as the document reader. The spider drops
// credentials from a base, so any that a link would inherit are put back here.
func resolve(resolver *weburl.Resolver, rawBase, ref string) (weburl.URL, error) {
	base, _ := weburl.Parse(rawBase) // A base that is not http(s) is no base.
	resolver.Reset(base.Href, nil)
	rest, fragment := weburl.CutFragment(ref)
	u, err := resolver.Resolve(rest)
	u.Fragment = fragment
	if u.Username == "" && u.Password == "" && weburl.Origin(u.Href) == weburl.Origin(base.Href) {
		u.Username, u.Password = base.Username, base.Password
	}
	return u, err
}
