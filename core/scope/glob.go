package scope

import (
	"errors"
	"regexp"
	"strings"

	"spinneret/core/weburl"
)

// Globs is a list of patterns in which * stands for any run of characters,
// slashes included, and ? for any one. A pattern must match the whole of a URL,
// of the URL without its scheme, or of its path, each with or without the query.
type Globs struct {
	patterns []string
	compiled []*regexp.Regexp
}

// Compile prepares patterns for matching.
func Compile(patterns []string) (Globs, error) {
	var g Globs
	for _, pattern := range patterns {
		if pattern = strings.TrimSpace(pattern); pattern == "" {
			return g, errors.New("a pattern is empty")
		}
		body := strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*`, `.*`, `\?`, `.`).Replace(regexp.QuoteMeta(pattern))
		head := `^(https?://([^/]*/)?)?`
		if pattern[0] == '/' {
			head = `^https?://[^/]*`
		}
		re, err := regexp.Compile(head + body + `(\?.*)?$`)
		if err != nil {
			return g, err
		}
		g.patterns, g.compiled = append(g.patterns, pattern), append(g.compiled, re)
	}
	return g, nil
}

// Empty reports whether there are no patterns.
func (g Globs) Empty() bool { return len(g.patterns) == 0 }

// Match returns the first pattern that matches url, as sent or as people read it, or "".
func (g Globs) Match(url string) string {
	for i, re := range g.compiled {
		if re.MatchString(url) || strings.Contains(url, "%") && re.MatchString(weburl.Readable(url)) {
			return g.patterns[i]
		}
	}
	return ""
}
