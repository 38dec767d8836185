// Package robots reads what a site asks of crawlers: robots.txt to RFC 9309,
// and the directives in X-Robots-Tag headers and robots meta elements.
package robots

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"spinneret/core/weburl"
)

const (
	// Agent is the product token by which a site addresses this crawler.
	Agent = "spinneret"
	// MaxSize is how much of a robots.txt is read.
	MaxSize = 500 << 10
	// maxDelay keeps an absurd Crawl-delay from overflowing a Duration.
	maxDelay = 24 * time.Hour
)

// Rules is what one robots.txt says to one crawler.
type Rules struct {
	Delay    time.Duration // From Crawl-delay, or 0.
	Sitemaps []string      // As written.
	rules    []rule        // In order of precedence.
}

// Parse reads the first MaxSize bytes of a robots.txt. It takes the groups that
// name agent or, if there are none, those for "*". Lines that make no sense are ignored.
func Parse(body []byte, agent string) *Rules {
	var (
		own, anyone Rules
		named       bool // Some group is for this agent.
		sitemaps    []string
		// By the RFC, a record that it does not define must not end a list of agents.
		// Those who write Crawl-delay expect it to, so it has groups of its own.
		rules, delay group
	)
	addressee := func(g group) *Rules {
		switch {
		case g.forOwn:
			return &own
		case g.forAnyone:
			return &anyone
		}
		return &Rules{}
	}
	for line := range strings.FieldsFuncSeq(readable(body), isLineBreak) {
		switch key, value := splitLine(line); key {
		case "user-agent", "useragent", "user agent":
			rules.address(productToken(value), agent)
			delay.address(productToken(value), agent)
			named = named || rules.forOwn
		case "allow", "disallow":
			rules.complete, delay.complete = true, true
			if to := addressee(rules); value != "" {
				to.rules = append(to.rules, newRule(value, key == "allow"))
			}
		case "crawl-delay":
			delay.complete = true
			if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
				addressee(delay).Delay = time.Duration(min(seconds, maxDelay.Seconds()) * float64(time.Second))
			}
		case "sitemap":
			if value != "" {
				sitemaps = append(sitemaps, strings.Clone(value))
			}
		}
	}
	if !named {
		own = anyone
	}
	own.Sitemaps = sitemaps
	slices.SortFunc(own.rules, func(a, b rule) int { return cmp.Compare(b.rank(), a.rank()) })
	return &own
}

// Allows reports whether the path and query of a canonical URL may be
// requested. Nil rules allow everything.
func (r *Rules) Allows(target string) bool {
	if r == nil || len(r.rules) == 0 || target == "/robots.txt" {
		return true
	}
	target = upperEscapes(target)
	for i := range r.rules {
		if r.rules[i].matches(target) {
			return r.rules[i].allow
		}
	}
	return true
}

// A group is whom a run of User-agent lines addresses.
type group struct {
	forOwn, forAnyone bool
	complete          bool // The next User-agent line starts another.
}

func (g *group) address(token, agent string) {
	if g.complete {
		*g = group{}
	}
	g.forOwn = g.forOwn || strings.EqualFold(token, agent)
	g.forAnyone = g.forAnyone || token == "*"
}

// readable drops a byte order mark, even a partial one, and whatever is past
// MaxSize. The line that the limit cuts goes too: half a rule is another rule.
func readable(body []byte) string {
	text := string(body[:min(len(body), MaxSize)])
	if len(body) >= MaxSize {
		text = text[:strings.LastIndexFunc(text, isLineBreak)+1]
	}
	for _, mark := range []string{"\xef\xbb\xbf", "\xef\xbb", "\xef"} {
		text = strings.TrimPrefix(text, mark)
	}
	return text
}

func isLineBreak(r rune) bool { return r == '\n' || r == '\r' }

func splitLine(line string) (key, value string) {
	line, _, _ = strings.Cut(line, "#")
	key, value, found := strings.Cut(line, ":")
	if words := strings.Fields(line); !found && len(words) == 2 {
		key, value = words[0], words[1] // The colon is often forgotten.
	}
	return strings.ToLower(strings.Trim(key, " \t")), strings.Trim(value, " \t")
}

// productToken returns the name in a value such as "Spinneret/1.0 (compatible)".
func productToken(value string) string {
	if end := strings.IndexAny(value, " \t/;,("); end >= 0 {
		return value[:end]
	}
	return value
}

// A rule is one Allow or Disallow line.
type rule struct {
	pieces   []string // The literal text between wildcards.
	anchored bool     // The pattern ended in "$".
	allow    bool
	length   int
}

func newRule(pattern string, allow bool) rule {
	// Escape what a canonical URL has escaped, or the two could never match.
	path, query, hasQuery := strings.Cut(pattern, "?")
	pattern = weburl.EscapeBytes(path, "\"<>`{}^")
	if hasQuery {
		pattern += "?" + weburl.EscapeBytes(query, `"<>'`)
	}
	body, anchored := strings.CutSuffix(upperEscapes(pattern), "$")
	return rule{pieces: strings.Split(body, "*"), anchored: anchored, allow: allow, length: len(pattern)}
}

// rank orders rules: the longest wins, and Allow wins a tie.
func (r *rule) rank() int {
	if r.allow {
		return 2*r.length + 1
	}
	return 2 * r.length
}

// matches never backtracks: taking each piece at its earliest leaves the most room for the rest.
func (r *rule) matches(target string) bool {
	rest, ok := strings.CutPrefix(target, r.pieces[0])
	if !ok {
		return false
	}
	for i, piece := range r.pieces[1:] {
		if r.anchored && i == len(r.pieces)-2 {
			return strings.HasSuffix(rest, piece)
		}
		if _, rest, ok = strings.Cut(rest, piece); !ok {
			return false
		}
	}
	return !r.anchored || rest == ""
}

// upperEscapes spells every percent escape in capitals.
func upperEscapes(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	out := []byte(s)
	for i := range len(out) - 2 {
		if digits := s[i+1 : i+3]; s[i] == '%' && strings.Trim(digits, "0123456789abcdefABCDEF") == "" {
			copy(out[i+1:], strings.ToUpper(digits))
		}
	}
	return string(out)
}
