package document

import (
	"slices"
	"strings"
	"testing"

	"spinneret/core/weburl"
)

func refs(s syntax, value string) (found []string) {
	for _, m := range s.scan(nil, []byte(value)) {
		found = append(found, string(m.ref))
	}
	return found
}

var srcsets = map[string]string{
	"/i/w_2,h_3.png 1x, /j.png 2x,": "/i/w_2,h_3.png /j.png",
	" ,a,, b 100w,c\n2x":            "a b c",
	"a (x, y) 1x, b":                "a b",
	"a,b":                           "a,b",
	" , ":                           "",
}

func TestSrcset(t *testing.T) {
	for value, want := range srcsets {
		if got := strings.Join(refs(srcset, value), " "); got != want {
			t.Errorf("%q: got %q", value, got)
		}
	}
}

var refreshes = map[string]string{
	"0;url=a":             "a",
	` 1.5 , URL = "a b"c`: "a b",
	"0 a":                 "a",
	".5;'a":               "a",
	"0;url=a;b'":          "a;b'",
	"0; urls.html":        "urls.html",
	"5":                   "",
	"5; url=":             "",
	"url=a":               "",
	"-1;url=a":            "",
	"0x;url=a":            "",
}

func TestRefresh(t *testing.T) {
	for value, want := range refreshes {
		if got, ok := Refresh(value); got != want || ok != (want != "") {
			t.Errorf("%q: got %q, %t", value, got, ok)
		}
	}
}

// checkRoundTrip writes ref over every URL in value, and expects to find it there as many times.
func checkRoundTrip(t *testing.T, s syntax, value, ref string) {
	if ref = weburl.EscapeBytes(ref, "%"); ref == "" {
		return
	}
	var edits []edit
	for _, m := range s.scan(nil, []byte(value)) {
		edits = append(edits, edit{span{m.start, m.end}, s.write(ref, []byte(value[m.start:]))})
	}
	changed := string(apply([]byte(value), edits))
	got := refs(s, changed)
	if len(got) != len(edits) || slices.ContainsFunc(got, func(r string) bool { return weburl.Unescape(r) != weburl.Unescape(ref) }) {
		t.Errorf("%q became %q, which holds %q", value, changed, got)
	}
}

func FuzzSrcset(f *testing.F) {
	for value := range srcsets {
		f.Add(value, ",a b,")
	}
	f.Fuzz(func(t *testing.T, value, ref string) { checkRoundTrip(t, srcset, value, ref) })
}

func FuzzRefresh(f *testing.F) {
	for value := range refreshes {
		f.Add(value, "'a'")
		f.Add(value, ";a")
	}
	f.Fuzz(func(t *testing.T, value, ref string) { checkRoundTrip(t, refresh, value, ref) })
}

func FuzzCSS(f *testing.F) {
	f.Add(`@import "a"; p{b:url( b\)), image-set('c' 1x)}`, `"\</style>)`)
	f.Fuzz(func(t *testing.T, value, ref string) { checkRoundTrip(t, styles, value, ref) })
}
