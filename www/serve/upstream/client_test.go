package upstream

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"spinneret/core/fetch"
)

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// serveRaw answers each request line with exactly the bytes given, and hangs up.
func serveRaw(t *testing.T, answer func(requestLine string) string) (origin string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			lines := bufio.NewScanner(conn)
			lines.Scan()
			first := lines.Text()
			for lines.Scan() && lines.Text() != "" {
			}
			_, _ = io.WriteString(conn, answer(first))
			conn.Close()
		}
	}()
	return "http://" + listener.Addr().String()
}

func saying(t *testing.T, answer string) string {
	return serveRaw(t, func(string) string { return answer }) + "/"
}

type outcome struct {
	*Answer
	body   string
	fault  fetch.Fault
	detail string
}

func do(t *testing.T, client *Client, req fetch.Request) (o outcome) {
	answer, failure := client.Do(t.Context(), &req)
	if failure == nil {
		defer answer.Body.Close()
		body, err := io.ReadAll(answer.Body)
		o.Answer, o.body = answer, string(body)
		if err != nil {
			failure = err.(*fetch.Failure) //nolint:errorlint // Body promises this very type.
		}
	}
	if failure != nil {
		o.fault, o.detail = failure.Fault, failure.Detail
	}
	return o
}

func get(t *testing.T, url string) outcome {
	return do(t, NewClient(Config{}), fetch.Request{URL: url, Private: true})
}

func TestTheTargetIsSentAsGiven(t *testing.T) {
	origin := serveRaw(t, func(line string) string { return "HTTP/1.0 200 OK\r\n\r\n" + strings.Fields(line)[1] })
	for target := range strings.FieldsSeq(`/ /50%off /x%2Fy /%7e%7E //a //a%2Fb?c /a|b /a? /a??b=%zz|[] /[a]^ /a;b/*`) {
		if got := get(t, origin+target); got.body != target {
			t.Errorf("%s was sent as %q (%s)", target, got.body, got.detail)
		}
	}
	if got := get(t, origin+"//50%off|"); got.body != origin+"//50%off|" {
		t.Errorf("the absolute form was sent as %q", got.body)
	}
}

func TestBadRequestsAreNotSent(t *testing.T) {
	server := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was sent", r.URL) })
	for _, req := range []fetch.Request{
		{URL: ""}, {URL: "http://"}, {URL: "file:///a"}, {URL: server.URL}, {URL: server.URL + "/a b"}, {URL: server.URL + "/\r\nA:b"},
		{URL: server.URL + "/", Header: fetch.Header{"token", "secret\r\nb: c"}},
	} {
		req.Private = true
		if got := do(t, NewClient(Config{}), req); got.fault != fetch.Forbidden || strings.Contains(got.detail, "secret") {
			t.Errorf("%+v: got %+v", req, got)
		}
	}
}

func TestARedirectIsPassedOnUntouched(t *testing.T) {
	for _, location := range []string{"/next", "/50%off", "http://[bad", "/caf\xe9 x", `\\host\a`} {
		got := get(t, saying(t, "HTTP/1.1 302 Found\r\nLocation: "+location+"\r\n\r\n"))
		if got.fault != 0 || got.Status != 302 || got.Header.Get("location") != location {
			t.Errorf("%q: got %+v", location, got)
		}
	}
}

func TestRequestHeaders(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Seen", fmt.Sprint(r.Method, r.Header["User-Agent"], r.Header["If-None-Match"], r.Header["If-Modified-Since"],
			r.Header["Token"], strings.HasPrefix(r.Header.Get("Accept"), "text/html")))
	})
	for want, req := range map[string]fetch.Request{
		"GET[Spinneret/1] [] [] [] true":    {},
		"HEAD[Spinneret/1] [e] [m] [] true": {Head: true, ETag: "e", LastModified: "m"},
		"GET[mine] [] [] [t] false":         {Header: fetch.Header{"user-agent", "mine", "token", "t", "accept", "*/*"}},
	} {
		req.URL, req.Private = server.URL+"/", true
		if got := do(t, NewClient(Config{UserAgent: "Spinneret/1"}), req).Header.Get("seen"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func compressed[W io.WriteCloser](text string, newWriter func(io.Writer) W) string {
	var out bytes.Buffer
	w := newWriter(&out)
	_, _ = io.WriteString(w, text)
	w.Close()
	return out.String()
}

func TestBodiesAreDecoded(t *testing.T) {
	text := strings.Repeat("거미 spider ", 9000)
	gzipped := compressed(text, gzip.NewWriter)
	bare := func(w io.Writer) *flate.Writer { z, _ := flate.NewWriter(w, 1); return z }
	zstandard := func(w io.Writer) *zstd.Encoder { z, _ := zstd.NewWriter(w); return z }
	for i, c := range []struct{ coding, sent, want string }{
		{"gzip", gzipped, text},
		{"X-GZIP", gzipped + gzipped, text + text},
		{"gzip", gzipped + "\n<!-- padding -->", text},
		{"gzip", "", ""},
		{"deflate", compressed(text, zlib.NewWriter), text},
		{"deflate", compressed(text, bare), text},
		{"br", compressed(text, brotli.NewWriter), text},
		{"zstd", compressed(text, zstandard), text},
		{"gzip, br", compressed(gzipped, brotli.NewWriter), text},
		{"utf-8", text, text},
	} {
		got := get(t, saying(t, "HTTP/1.0 200 OK\r\nContent-Encoding: "+c.coding+"\r\n\r\n"+c.sent))
		if got.fault != 0 || got.body != c.want {
			t.Errorf("case %d, %s: %d bytes, want %d (%s)", i, c.coding, len(got.body), len(c.want), got.detail)
		}
	}
}

func TestFaults(t *testing.T) {
	const ok = "HTTP/1.1 200 OK\r\n"
	gzipped := compressed(strings.Repeat("x", 9000), gzip.NewWriter)
	for answer, want := range map[string]fetch.Fault{
		"":                                   fetch.Cut,
		ok + "Server: x\r\n":                 fetch.Cut,
		ok + "Content-Length: 9\r\n\r\nhalf": fetch.Cut,
		ok + "Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n":   fetch.Cut,
		ok + "Content-Encoding: gzip\r\n\r\n" + gzipped[:20]:     fetch.Cut,
		ok + "Content-Encoding: gzip\r\n\r\nthis is not gzip":    fetch.Garbled,
		ok + "Content-Encoding: br,br,br,br,br\r\n\r\nx":         fetch.Garbled,
		ok + "Set-Cookie secret\r\n\r\n":                         fetch.Garbled,
		ok + "Big: " + strings.Repeat("x", 300<<10) + "\r\n\r\n": fetch.Garbled,
		"SSH-2.0-secret\r\n":                                     fetch.Garbled,
	} {
		if got := get(t, saying(t, answer)); got.fault != want || strings.Contains(got.detail, "secret") {
			t.Errorf("%.80q: fault %d (%s), want %d", answer, got.fault, got.detail, want)
		}
	}
	closed := serve(t, nil)
	closed.Close()
	if got := get(t, closed.URL+"/"); got.fault != fetch.Connect {
		t.Errorf("a closed port: %+v", got)
	}
}

func TestTLS(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Proto, " ", r.RequestURI)
		if r.URL.Path == "/cut" {
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		}
	}))
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	if got := get(t, server.URL+"/"); got.fault != fetch.TLS || !strings.Contains(got.detail, "certificate") {
		t.Errorf("an unknown certificate: %+v", got)
	}
	if got := get(t, strings.Replace(serve(t, nil).URL, "http", "https", 1)+"/"); got.fault != fetch.TLS {
		t.Errorf("https to a plain server: %+v", got)
	}
	client := NewClient(Config{TLS: &tls.Config{RootCAs: server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs}})
	for target, fault := range map[string]fetch.Fault{"/a|b?": 0, "//a|b": 0, "/cut": fetch.Cut} {
		if got := do(t, client, fetch.Request{URL: server.URL + target, Private: true}); got.body != "HTTP/2.0 "+target || got.fault != fault {
			t.Errorf("%s: got %+v", target, got)
		}
	}
	if got := do(t, client, fetch.Request{URL: server.URL + "/"}); got.fault != fetch.Private {
		t.Errorf("https without leave: %+v", got)
	}
}

func TestCookies(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Set-Cookie"] = r.Header["Please-Set"]
		fmt.Fprint(w, r.Header.Get("Cookie"))
	})
	client := NewClient(Config{Resolve: resolvingTo("127.0.0.1")})
	for i, step := range []struct {
		session, host, user, set, sent string
		changed                        bool
	}{
		{"a", "www.one.co.uk", "", "id=1", "", true},
		{"a", "www.one.co.uk", "", "id=1", "id=1", false},
		{"b", "www.one.co.uk", "", "", "", false},
		{"a", "www.one.co.uk", `id=0; mine={"a":1}`, "all=1; Domain=co.uk", `mine={"a":1}; id=1`, true},
		{"a", "www.two.co.uk", "", "", "", false},
		{"a", "www.one.co.uk", "", "id=; Max-Age=0", "id=1", true},
		{"a", "www.one.co.uk", "", "id=; Max-Age=0", "", false},
		{"c", "www.one.co.uk", "", `j={"거미": "1+1%"}; Path=/`, "", true},
		{"c", "www.one.co.uk", "", `q="a b"`, `j={"거미": "1+1%"}`, true},
		{"c", "www.one.co.uk", "", `q="a b"`, `j={"거미": "1+1%"}; q="a b"`, false},
	} {
		got := do(t, client, fetch.Request{
			Session: step.session, URL: named(server, step.host), Private: true,
			Header: fetch.Header{"cookie", step.user, "please-set", step.set},
		})
		if got.body != step.sent || got.SetCookie != step.changed || got.Header.Values("set-cookie") != nil {
			t.Errorf("step %d: sent %q, and got %+v", i, got.body, got.Answer)
		}
	}
}

func TestOnlyAnIdleSessionExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := NewClient(Config{})
		used, idle := client.session("used"), client.session("idle")
		for range 2 {
			time.Sleep(sessionLife - time.Minute)
			client.session("used")
		}
		if client.session("used") != used || client.session("idle") == idle {
			t.Error("the wrong session was kept")
		}
	})
}
