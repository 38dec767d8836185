package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"testing/fstest"

	"spinneret/core/relay"
	"spinneret/www/serve/site"
)

var built = fstest.MapFS{
	"index.html":              {Data: []byte("home")},
	"dist/.keep":              {},
	"dist/engine.wasm":        {Data: bytes.Repeat([]byte("wasm"), 1000)},
	"dist/spinneret.js":       {Data: []byte("script")},
	"dist/demo/거미/index.html": {Data: []byte("folder")},
}

// ask sends one request, with header names and values in turn, to routes that
// believe they are bound to bound. No socket is opened.
func ask(t *testing.T, bound, method, url string, header ...string) *httptest.ResponseRecorder {
	pages, err := site.New(built)
	if err != nil {
		t.Fatal(err)
	}
	req := httptest.NewRequest(method, url, bytes.NewReader((&relay.Message{Verb: relay.Hello}).Encode()))
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	res := httptest.NewRecorder()
	routes(pages, netip.MustParseAddrPort(bound)).ServeHTTP(res, req)
	if h := res.Header(); h.Get("X-Content-Type-Options") != "nosniff" || h.Get("Content-Security-Policy") != "frame-ancestors 'self'" ||
		h.Get("Access-Control-Allow-Origin") != "" {
		t.Errorf("%s %s: headers %v", method, url, h)
	}
	return res
}

const loopback, home = "127.0.0.1:8765", "http://127.0.0.1:8765"

func TestTheRelayServesOnlyItsOwnPage(t *testing.T) {
	for _, c := range []struct {
		bound, method, at, origin, header string
		want                              int
	}{
		{loopback, "POST", home, home, relay.Version, 200},
		{loopback, "POST", "http://localhost:8765", "http://localhost:8765", relay.Version, 200},
		{"[::1]:8765", "POST", "http://[::1]:8765", "http://[::1]:8765", relay.Version, 200},
		{loopback, "GET", home, home, relay.Version, 405},
		{loopback, "OPTIONS", home, "http://other.test", "", 405},
		{loopback, "POST", home, home, "", 403},
		{loopback, "POST", home, "", relay.Version, 403},
		{loopback, "POST", home, "null", relay.Version, 403},
		{loopback, "POST", home, "http://127.0.0.1:3000", relay.Version, 403},
		{loopback, "POST", home, "http://localhost:8765", relay.Version, 403},
		{loopback, "POST", "http://rebound.test:8765", "http://rebound.test:8765", relay.Version, 403},
		{"0.0.0.0:8765", "POST", home, home, relay.Version, 405},
	} {
		res := ask(t, c.bound, c.method, c.at+"/relay", "Origin", c.origin, relay.Header, c.header)
		if res.Code != c.want || (res.Body.String() == relay.Greeting) != (c.want == 200) {
			t.Errorf("%+v: got %d %q", c, res.Code, res.Body)
		}
	}
}

func TestHostIsCheckedOnEveryRoute(t *testing.T) {
	for _, path := range []string{"/", "/dist/engine.wasm", "/missing"} {
		for _, host := range []string{"rebound.test:8765", "localhost.rebound.test", "127.0.0.1.rebound.test:8765"} {
			if res := ask(t, loopback, "GET", "http://"+host+path); res.Code != http.StatusForbidden {
				t.Errorf("%s%s: got %d", host, path, res.Code)
			}
		}
	}
	if res := ask(t, "0.0.0.0:8765", "GET", "http://shared.test:8765/"); res.Body.String() != "home" {
		t.Errorf("with no relay to guard: got %d", res.Code)
	}
}

func TestPaths(t *testing.T) {
	for path, want := range map[string]int{
		"/": 200, "/index.html": 200, "/dist/demo/%EA%B1%B0%EB%AF%B8/": 200, "/dist/demo/%EA%B1%B0%EB%AF%B8": 301,
		"/dist/": 404, "/dist/demo/missing.html": 404, "/dist/.keep": 404, "/dist/../index.html": 404, "/robots.txt": 404,
	} {
		res := ask(t, loopback, "GET", home+path)
		if res.Code != want || (want == 301 && res.Header().Get("Location") != path+"/") {
			t.Errorf("%s: got %d %v", path, res.Code, res.Header())
		}
	}
}

func TestFilesAreCompressedAndRevalidated(t *testing.T) {
	const url = home + "/dist/engine.wasm"
	want := built["dist/engine.wasm"].Data
	plain, packed := ask(t, loopback, "GET", url, "Accept-Encoding", "gzip;q=0"), ask(t, loopback, "GET", url, "Accept-Encoding", "br, gzip")
	z, err := gzip.NewReader(packed.Body)
	if err != nil {
		t.Fatal(err)
	}
	if unpacked, _ := io.ReadAll(z); !bytes.Equal(unpacked, want) || !bytes.Equal(plain.Body.Bytes(), want) {
		t.Error("the content differs")
	}
	tag := packed.Header().Get("ETag")
	if h := packed.Header(); h.Get("Content-Type") != "application/wasm" || h.Get("Content-Encoding") != "gzip" || tag == plain.Header().Get("ETag") {
		t.Errorf("headers %v", h)
	}
	if res := ask(t, loopback, "GET", url, "Accept-Encoding", "gzip", "If-None-Match", tag); res.Code != http.StatusNotModified {
		t.Errorf("revalidation got %d", res.Code)
	}
}

func TestAFailureToStartNamesItsCause(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	for want, err := range map[string]error{
		"already in use": serve(built, taken.Addr().String(), false, io.Discard),
		"missing port":   serve(built, "8765", false, io.Discard),
		"make build":     serve(fstest.MapFS{"index.html": {}}, "127.0.0.1:0", false, io.Discard),
	} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("got %q, want it to say %q", err, want)
		}
	}
}
