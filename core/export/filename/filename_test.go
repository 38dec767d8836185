package filename

import (
	"flag"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"spinneret/core/weburl"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line may override it.
	os.Exit(m.Run())
}

func TestNames(t *testing.T) {
	const html, css = "text/html; charset=utf-8", "text/css"
	cases := [][3]string{
		{"http://a.test/", html, "a.test/index.html"},
		{"http://a.test/index.html", html, "a.test/index~2.html"},
		{"http://a.test/n.html", html, "a.test/n.html"},
		{"http://a.test/n", html, "a.test/n~2.html"},
		{"http://a.test/N", html, "a.test/N~3.html"},
		{"http://a.test/n/", html, "a.test/n/index.html"},
		{"http://a.test/n?page=2&q=a/b", html, "a.test/n@page=2&q=a_b.html"},
		{"http://a.test/shop.php", html, "a.test/shop.php.html"},
		{"http://a.test/s.css?2022.1", css, "a.test/s@2022.1.css"},
		{"http://a.test/%ED%95%9C%EA%B8%80/%EB%AC%B8%EC%84%9C%201", html, "a.test/한글/문서 1.html"},
		{"http://a.test/%B0%A1", html, "a.test/%B0%A1.html"},
		{"http://a.test/con/aux.txt", "text/plain", "a.test/_con/_aux.txt"},
		{"http://a.test/..%2F..%2Fetc", html, "a.test/_._.._etc.html"},
		{"http://a.test/raw.html", "text/plain", "a.test/raw.html.txt"},
		{"http://a.test/.git/config", "", "a.test/_git/config"},
		{"http://a.test//x./y", "", "a.test/_/x_/y"},
		{"http://a.test/data", "", "a.test/data~2"},
		{"http://a.test/data/x", "image/svg+xml", "a.test/data/x.svg"},
		{"http://[::1]:8080/a.JPEG", "image/jpeg", "[__1]_8080/a.JPEG"},
	}
	files := make([]File, len(cases))
	for i, c := range cases {
		files[i] = File{URL: c[0], Extensions: Extensions(c[1])}
	}
	for i, name := range Assign(files) {
		if name != cases[i][2] {
			t.Errorf("%s: got %s, want %s", cases[i][0], name, cases[i][2])
		}
	}
}

// awkwardFiles draws distinct URLs out of few pieces, so that their names often clash.
func awkwardFiles() *rapid.Generator[[]File] {
	piece := rapid.OneOf(rapid.SampledFrom([]string{
		"/", "/", "/", "n", "N", ".", "..", "%2e", "%2F", "%5C", "%20", "%00", "%ff", "%25", "%23", "?", "*", ":", "~2", "_", "@", ".html", ".HTML", "index",
		"con", "NUL", "com1", "LPT¹", "한", "\u1112\u1161\u11ab", "é", "e\u0301", "ß", "ss", "ı", "i", "\u212a", "k", "\u202e",
		strings.Repeat("x", 70), strings.Repeat("글", 40), strings.Repeat("/deep", 30), strings.Repeat("%20", 70),
	}), rapid.StringN(1, 2, -1))
	file := rapid.Custom(func(t *rapid.T) File {
		origin := rapid.SampledFrom([]string{"http://a.test/", "https://a.test/", "http://a.test:81/", "http://a.test_81/", "http://con/"}).Draw(t, "origin")
		u, _ := weburl.Parse(origin + strings.Join(rapid.SliceOfN(piece, 0, 6).Draw(t, "path"), ""))
		return File{URL: u.Href, Extensions: Extensions(rapid.SampledFrom([]string{"text/html", "text/css", ""}).Draw(t, "type"))}
	})
	return rapid.SliceOfNDistinct(file, 1, 120, func(f File) string { return f.URL })
}

var illegal = regexp.MustCompile(`(?i)^$|^[. ]|[. ]$|[<>:"\\|?*\x00-\x1f\x7f]|^(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)`)

func TestEveryURLGetsALegalFileOfItsOwn(t *testing.T) {
	disks := map[string]func(string) string{
		"Windows": strings.ToUpper,
		"macOS":   func(name string) string { return strings.ToLower(norm.NFD.String(name)) },
	}
	rapid.Check(t, func(t *rapid.T) {
		files := awkwardFiles().Draw(t, "files")
		names := Assign(files)
		for i, name := range names {
			if len(name) > 200 || !utf8.ValidString(name) || slices.ContainsFunc(strings.Split(name, "/"), illegal.MatchString) {
				t.Fatalf("%s got the illegal name %q", files[i].URL, name)
			}
			hasExtension := func(ext string) bool { return strings.HasSuffix(strings.ToLower(name), ext) }
			if len(files[i].Extensions) > 0 && !slices.ContainsFunc(files[i].Extensions, hasExtension) {
				t.Fatalf("%q has none of %q", name, files[i].Extensions)
			}
		}
		for disk, key := range disks {
			keys := make([]string, len(names))
			for i, name := range names {
				keys[i] = key(name) + "/"
				for j, other := range keys[:i] {
					if strings.HasPrefix(keys[i], other) || strings.HasPrefix(other, keys[i]) {
						t.Fatalf("%q and %q clash on %s", name, names[j], disk)
					}
				}
			}
		}
	})
}

func TestNamesDoNotDependOnOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		files := awkwardFiles().Draw(t, "files")
		want := Assign(files)
		slices.Reverse(files)
		got := Assign(files)
		if slices.Reverse(got); !slices.Equal(got, want) {
			t.Fatalf("got %q, then %q", want, got)
		}
	})
}

func TestReferenceLeadsFromOneFileToAnother(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := Assign(awkwardFiles().Draw(t, "files"))
		for _, to := range names {
			ref := Reference(names[0], to)
			if got, err := (&url.URL{Scheme: "file", Path: "/copy/" + names[0]}).Parse(ref); err != nil || got.Path != "/copy/"+to {
				t.Fatalf("from %q, %q leads to %v, not to %q: %v", names[0], ref, got, to, err)
			}
		}
	})
}
