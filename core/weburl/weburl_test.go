package weburl

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"pgregory.net/rapid"
)

const base = "http://site.test/a/b/page?q=/1"

func TestResolve(t *testing.T) {
	for ref, want := range map[string]URL{
		"":                        {Href: base},
		"#a b":                    {Href: base, Fragment: "a%20b"},
		"?":                       {Href: "http://site.test/a/b/page?"},
		"../../../x/./y":          {Href: "http://site.test/x/y"},
		" /a\n/b\t.html ":         {Href: "http://site.test/a/b.html"},
		`\c\d`:                    {Href: "http://site.test/c/d"},
		"/50%off/x%2Fy?b=1&a":     {Href: "http://site.test/50%off/x%2Fy?b=1&a"},
		"//Other.TEST:80":         {Href: "http://other.test/"},
		"https://bücher.test/é?é": {Href: "https://xn--bcher-kva.test/%C3%A9?%C3%A9"},
		"//XN--a.test/^":          {Href: "http://xn--a.test/%5E"},
		"http://0x7f.1/":          {Href: "http://127.0.0.1/"},
		"//me:p%40ss@h.test/#f":   {Href: "http://h.test/", Fragment: "f", Username: "me", Password: "p@ss"},
	} {
		if got, err := Resolve(base, ref); got != want || err != nil {
			t.Errorf("%q: got %q, %v", ref, got, err)
		}
	}
	if _, err := Resolve(base, "mailto:a@b.test"); !errors.Is(err, ErrScheme) {
		t.Errorf("mailto: got %v", err)
	}
}

func checkShortcuts(t *testing.T, resolver *Resolver, base, ref string) {
	want, wantErr := resolveAny(base, ref)
	resolver.Reset(base, nil)
	whole, wholeErr := resolver.Resolve(ref)
	rest, fragment := CutFragment(ref)
	cut, cutErr := resolver.Resolve(rest)
	if cutErr == nil {
		cut.Fragment = fragment
	}
	if whole != want || cut != want || (wholeErr == nil) != (wantErr == nil) || (cutErr == nil) != (wantErr == nil) {
		t.Fatalf("%q against %q: got %q and %q, want %q (%v)", ref, base, whole, cut, want, wantErr)
	}
}

var bases = []string{base, "http://site.test/a/b/other", "https://h:8443/", "https://h:8443//x//", "http://[::1]/c:/d", ""}

func TestShortcutsAgreeWithTheLibrary(t *testing.T) {
	starts := []string{"", "", "/", "//", "http://", "https://", "../", "./", "http:", "http://1.2.3.", "//h.test:"}
	pieces := strings.Split(`/ / / . .. ../ a b.test Z 0 1 08 255 256 80 443 65536 0x - xn-- : @ ? # % %2e %2E %41 ' " \ ^ | [ ] { ~ é`, " ")
	refs := rapid.Custom(func(t *rapid.T) string {
		rest := rapid.SliceOfN(rapid.SampledFrom(append(pieces, " ", "\n", "`")), 0, 7).Draw(t, "rest")
		return rapid.SampledFrom(starts).Draw(t, "start") + strings.Join(rest, "")
	})
	var resolver Resolver
	plain := 0
	for seed := range 10_000 {
		ref := refs.Example(seed)
		for _, base := range bases {
			checkShortcuts(t, &resolver, base, ref)
		}
		if _, ok := resolvePlain(base, ref); ok {
			plain++
		}
	}
	if plain < 1000 {
		t.Errorf("only %d references took the fast path", plain)
	}
	for c := range 256 {
		for _, form := range []string{"%s", "x%sy", "?%sy", "#%sy", "//x%sy/", "//h:1%s/"} {
			checkShortcuts(t, &resolver, base, fmt.Sprintf(form, []byte{byte(c)}))
		}
	}
}

func FuzzResolver(f *testing.F) {
	f.Add(uint8(0), "../x/y.html?a#b")
	f.Add(uint8(2), "http://10.0.0.1:8080/")
	f.Fuzz(func(t *testing.T, n uint8, ref string) {
		checkShortcuts(t, new(Resolver), bases[int(n)%len(bases)], ref)
	})
}

func TestMemoIsBounded(t *testing.T) {
	var r Resolver
	r.Reset(base, nil)
	const size = 1000
	for i := range 2 * maxMemo / size {
		if _, err := r.Resolve(fmt.Sprintf("%*d", size, i)); err != nil || len(r.memo)*size > maxMemo {
			t.Fatalf("%d entries, %v", len(r.memo), err)
		}
	}
}

func TestOnlyTheQueryTakesThePagesEncoding(t *testing.T) {
	var r Resolver
	for _, c := range []struct {
		enc       encoding.Encoding
		ref, want string
	}{
		{charmap.Windows1252, "/é?é=€ x#é", "/%C3%A9?%E9=%80%20x#%C3%A9"},
		{nil, "/é?é=€ x#é", "/%C3%A9?%C3%A9=%E2%82%AC%20x#%C3%A9"},
		{charmap.Windows1252, "/?거&a", "/?%26%2344144%3B&a#"},
		{charmap.Windows1252, "/#?é", "/#?%C3%A9"},
		{korean.EUCKR, "/?q=거미", "/?q=%B0%C5%B9%CC#"},
		{japanese.ShiftJIS, "/?表", `/?%95\#`},
	} {
		r.Reset(base, c.enc)
		if u, err := r.Resolve(c.ref); Target(u.Href)+"#"+u.Fragment != c.want {
			t.Errorf("%q in %v: got %q, %v", c.ref, c.enc, u, err)
		}
	}
}

func TestParts(t *testing.T) {
	for href, want := range map[string]string{
		"http://h/":                 "http http://h h h / /",
		"https://a.test:8/p:q?x=/?": "https https://a.test:8 a.test:8 a.test /p:q /p:q?x=/? x=/?",
		"http://[::1]/":             "http http://[::1] [::1] [::1] / /",
		"http://[::1]:81/?a":        "http http://[::1]:81 [::1]:81 [::1] / /?a a",
	} {
		parts := []string{Scheme(href), Origin(href), Host(href), Hostname(href), Path(href), Target(href), Query(href)}
		if got := strings.TrimSpace(strings.Join(parts, " ")); got != want {
			t.Errorf("%s: got %s", href, got)
		}
	}
}

func TestReadableShowsOnlyWhatIsSafe(t *testing.T) {
	const kept = "%20%2F%25%0A%E2%80%AE%C2%A0%E3%85%A4%FF%C3%"
	if got := Readable("http://h/%EA%B1%B0%eb%af%b8" + kept); got != "http://h/거미"+kept {
		t.Errorf("got %s", got)
	}
}

func TestTyped(t *testing.T) {
	for input, want := range map[string]string{
		"example.com/docs":             "https://example.com/docs",
		" <Example.com>\u200b\n":       "https://example.com/",
		"example.com:8443":             "https://example.com:8443/",
		"example.com:80/a":             "http://example.com/a",
		"//example.com":                "https://example.com/",
		"example.com/?u=http://b.test": "https://example.com/?u=http://b.test",
		"HTTP://intranet":              "http://intranet/",
		"https://localhost":            "https://localhost/",
		"localhost":                    "http://localhost/",
		"localhost:3000":               "http://localhost:3000/",
		"app.localhost/x":              "http://app.localhost/x",
		"127.0.0.1:8000":               "http://127.0.0.1:8000/",
		"192.168.1.5":                  "http://192.168.1.5/",
		"[::1]:8000":                   "http://[::1]:8000/",
		"203.0.113.7":                  "https://203.0.113.7/",
		"me:secret@localhost:3000":     "http://localhost:3000/",
	} {
		if got, err := Typed(input); got.Href != want {
			t.Errorf("%q: got %q, %v", input, got, err)
		}
	}
}

func TestTypedErrorsNameTheInputAndCause(t *testing.T) {
	for input, want := range map[string]string{
		"":                         "it is empty",
		"not a url":                `"not a url" is not a web address: its host`,
		"word":                     "has no dot",
		"ftp://x":                  "only http and https",
		"javascript:alert(1)":      "only http and https",
		"mailto:me@a.test":         `"mailto:me@a.test"`,
		"me@a.test":                "email",
		"/docs":                    "no host",
		"http://":                  "no host",
		"https//a.test":            "colon is missing",
		"3000":                     "a number",
		"a.test,b.test":            "its host",
		"a.test:99999":             "its port",
		"http://me:secret@a b/":    `"http://me@a b/"`,
		"ftp://me:se/cr@et@a.test": `"ftp://me@a.test"`,
		"me:secret@a b":            `"me@a b"`,
	} {
		if got, err := Typed(input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v", input, got, err)
		}
	}
}

func BenchmarkDistinctLinks(b *testing.B) {
	refs := make([]string, 4096)
	for i := range refs {
		refs[i] = fmt.Sprintf("../section-%d/page-%d.html", i%40, i)
	}
	var r Resolver
	r.Reset(base, nil)
	for i := 0; b.Loop(); i++ {
		if _, err := r.Resolve(refs[i%len(refs)]); err != nil {
			b.Fatal(err)
		}
	}
}
