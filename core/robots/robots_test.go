package robots

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAllows(t *testing.T) {
	const all = "User-agent: *\n"
	for _, c := range []struct{ name, file, allowed, refused string }{
		{"longest match", all + "Disallow: /p\nAllow: /pub/", "/pub/a /", "/private /pub"},
		{"allow wins a tie", all + "Disallow: /a\nAllow: /a", "/a", ""},
		{"wildcards", all + "Disallow: /*.pdf$\nDisallow: /*?*s=", "/a.pdf?x /s=", "/a.pdf.pdf /a?b&s=1"},
		{"empty rule", all + "Disallow:", "/", ""},
		{"robots.txt itself", all + "Disallow: /", "/robots.txt", "/"},
		{"own group only", all + "Disallow: /a\nUser-agent: Spinneret/1.0\nDisallow: /b", "/a", "/b"},
		{"empty own group", all + "Disallow: /\nUser-agent: spinneret", "/", ""},
		{"another's name", "User-agent: spinneret-news\nUser-agent: spin\nDisallow: /", "/", ""},
		{"groups merge", all + "Disallow: /a\nUser-agent: x\nDisallow: /b\n" + all + "Disallow: /c", "/b", "/a /c"},
		{"other records end no group", all + "Sitemap: x\nCrawl-delay: 1\nUser-agent: x\nDisallow: /a", "/", "/a"},
		{"untidy", "\uFEFF USER-AGENT : * # all\rdisallow /a\r\nDisallow:/b#c", "/c", "/a /b"},
		{"escapes", all + "Disallow: /é\nDisallow: /a%2fb\nDisallow: /c d", "/a/b", "/%C3%A9 /%c3%a9 /a%2Fb /c%20d"},
		{"no backtracking", all + "Disallow: /" + strings.Repeat("*a", 500) + "b$", "/" + strings.Repeat("a", 8000), ""},
		{"the limit", all + "Disallow: /a\n#" + strings.Repeat(".", MaxSize-40) + "\nDisallow: /long\nDisallow: /b", "/b /long", "/a"},
	} {
		rules := Parse([]byte(c.file), Agent)
		for want, targets := range map[bool]string{true: c.allowed, false: c.refused} {
			for target := range strings.FieldsSeq(targets) {
				if rules.Allows(target) != want {
					t.Errorf("%s: Allows(%.40q) is %t", c.name, target, !want)
				}
			}
		}
	}
	if !(*Rules)(nil).Allows("/") {
		t.Error("nil rules refuse")
	}
}

func TestCrawlDelay(t *testing.T) {
	for file, want := range map[string]time.Duration{
		"User-agent: *\nCrawl-delay: 0.25":                                  250 * time.Millisecond,
		"User-agent: x\nCrawl-delay: 9\nUser-agent: *\nDisallow: /a":        0,
		"User-agent: *\nCrawl-delay: 1\nUser-agent: x\nCrawl-delay: 9":      time.Second,
		"User-agent: *\nCrawl-delay: 9\nAllow: /\nUser-agent: spinneret":    0,
		"User-agent: *\nCrawl-delay: -1\nCrawl-delay: NaN\nCrawl-delay: no": 0,
		"User-agent: *\nCrawl-delay: 1e300":                                 maxDelay,
		"User-agent: *\nAllow: /\nUser-agent: x\nCrawl-delay: 9":            0,
		"User-agent: *\n\nUser-agent: x\nCrawl-delay: 2":                    2 * time.Second,
	} {
		if got := Parse([]byte(file), Agent).Delay; got != want {
			t.Errorf("%q: got %v", file, got)
		}
	}
}

func TestSitemapsBelongToNoGroup(t *testing.T) {
	got := Parse([]byte("Sitemap: https://a.test/1.xml\nUser-agent: x\nsitemap:/2.xml\nSitemap:"), Agent).Sitemaps
	if !slices.Equal(got, []string{"https://a.test/1.xml", "/2.xml"}) {
		t.Errorf("got %q", got)
	}
}

func TestDirectives(t *testing.T) {
	for values, want := range map[string][2]bool{
		"index, follow":                       {},
		"NoFollow":                            {true, false},
		"noindex nofollow":                    {true, true},
		"none":                                {true, true},
		"max-image-preview: none":             {},
		"max-snippet: 5, noindex":             {false, true},
		"otherbot: noindex, nofollow":         {},
		"otherbot: none|nofollow":             {true, false},
		"otherbot: none, Spinneret: nofollow": {true, false},
		"unavailable_after: Fri, 25 Jun 2010 15:00:00 PST, nofollow": {true, false},
	} {
		if noFollow, noIndex := Directives(strings.Split(values, "|")); [2]bool{noFollow, noIndex} != want {
			t.Errorf("%q: got %t, %t", values, noFollow, noIndex)
		}
	}
}

// FuzzParse checks that a group for another crawler, put first, changes nothing.
func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*b$\nAllow: /%e3\nCrawl-delay: 1", "/ab")
	f.Fuzz(func(t *testing.T, file, target string) {
		rules := Parse([]byte("\n"+file), Agent)
		after := Parse([]byte("User-agent: other\nDisallow: /\n"+file), Agent)
		if rules.Allows(target) != after.Allows(target) || rules.Delay != after.Delay || rules.Delay < 0 {
			t.Errorf("got %+v and %+v", rules, after)
		}
	})
}

// FuzzPattern holds the matcher to a regular expression.
func FuzzPattern(f *testing.F) {
	f.Add("/a*ab$", "/ab")
	f.Add("*a$b*", "/a$bc")
	plain := regexp.MustCompile(`^[a-z/.?*$]{1,100}$`)
	f.Fuzz(func(t *testing.T, pattern, target string) {
		if !plain.MatchString(pattern) {
			return
		}
		expression := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
		if body, anchored := strings.CutSuffix(expression, `\$`); anchored {
			expression = body + "$"
		}
		if r := newRule(pattern, false); r.matches(target) != regexp.MustCompile(expression).MatchString(target) {
			t.Errorf("%q and %s disagree on %q", pattern, expression, target)
		}
	})
}
