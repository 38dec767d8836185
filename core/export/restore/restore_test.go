package restore

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/export/warc"
	"spinneret/core/store"
)

const (
	home = "http://a.test"
	ok   = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
)

// record spells a record as wget does. Fields are further lines of its header.
func record(kind, target, block string, fields ...string) string {
	if target[0] == '/' {
		target = home + target
	}
	return fmt.Sprintf("WARC/1.0\r\nWARC-Type: %s\r\nWARC-Target-URI: <%s>\r\nWARC-Date: 2020-01-02T03:04:05Z\r\n%sContent-Length: %d\r\n\r\n%s\r\n\r\n",
		kind, target, strings.Join(append(fields, ""), "\r\n"), len(block), block)
}

func page(target, body string) string { return record("response", target, ok+"\r\n"+body) }

func moved(target, to string) string {
	return record("response", target, "HTTP/1.0 301 Moved\r\nLocation: "+to+"\r\n\r\n")
}

func pack[W io.WriteCloser](open func(io.Writer) W, text string) string {
	var out strings.Builder
	w := open(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func try(t *testing.T, s store.Store, file string) error {
	archive, err := warc.NewReader(strings.NewReader(file), nil)
	if err == nil {
		_, err = Import(t.Context(), s, clock.Real{}, "c", archive)
	}
	return err
}

func open(t *testing.T, records ...string) *crawl.Reader {
	t.Helper()
	s := new(store.Memory)
	if err := try(t, s, strings.Join(records, "")); err != nil {
		t.Fatal(err)
	}
	r, err := crawl.Open(t.Context(), s, "c")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func expectPages(t *testing.T, r *crawl.Reader, want ...string) {
	t.Helper()
	var got []string
	for _, n := range r.Nodes {
		if n.Record != nil {
			p := n.Page()
			got = append(got, strings.TrimSpace(fmt.Sprintln(strings.TrimPrefix(p.URL, home), p.Depth, p.Verdict, string(p.Cause)+p.Title)))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func TestAnotherToolsWARCBecomesACrawl(t *testing.T) {
	records := []string{
		record("warcinfo", "x", "software: Wget\r\n"),
		record("response", "dns:a.test", "a.test. 60 IN A 192.0.2.1"),
		record("response", "/robots.txt", "HTTP/1.1 404 Not Found\r\n\r\n"),
		record("request", "/start", "GET /start HTTP/1.1\r\nCookie: SECRET\r\n\r\n"),
		moved("/start", "/"),
		record("response", "/", "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\nContent-Type:\n text/html\nSet-Cookie: SECRET\n\n"+
			"<title>Home</title><a href=a></a><a href=gone></a><a href=loop></a><a href=absent></a><a href=http://b.test/></a>"),
		page("/b", "<title>B</title>"),
		page("/a", "<title>A</title><a href=b></a>"),
		page("/a", "<title>Later</title>"),
		record("response", "/gone", "HTTP/2 404\r\n\r\nsorry"),
		moved("/loop", "/loop"),
		record("resource", "/seed", "<title>Seed</title>", "Content-Type: text/html"),
		record("resource", "metadata://gnu.org/software/wget/warc/wget.log", "log"),
	}
	var members []string
	for _, r := range records {
		members = append(members, pack(gzip.NewWriter, r))
	}
	for _, file := range [][]string{records, members, {pack(gzip.NewWriter, strings.Join(records, ""))}} {
		r := open(t, file...)
		expectPages(t, r, "/start 0 redirect", "/ 0 ok Home", "/a 1 ok A", "/gone 1 broken status", "/loop 1 broken redirect-loop", "/b 2 ok B", "/seed 0 ok Seed")
		if s := r.Summary; s.URL != home+"/start" || s.Starts != 2 || s.State != crawl.Paused || s.Queued != 1 || s.Outside != 1 || s.Created != 1577934245000 {
			t.Errorf("got %+v", s)
		}
		if note, _ := r.Note(t.Context(), r.Nodes[1].Record); !slices.Equal(note.Header, []string{"content-type", "text/html"}) {
			t.Errorf("stored the headers %q", note.Header)
		}
	}
}

func TestPayloadsAreDecoded(t *testing.T) {
	const text = "<title>Home</title>\r\n<p>Some words, some words."
	chunks := func(s string) string {
		return fmt.Sprintf("5;x=y\r\n%s\r\n%X\r\n%s\r\n0\r\nTrailer: 1\r\n\r\n", s[:5], len(s)-5, s[5:])
	}
	bare := func(w io.Writer) *flate.Writer { z, _ := flate.NewWriter(w, 5); return z }
	standard := func(w io.Writer) *zstd.Encoder { z, _ := zstd.NewWriter(w); return z }
	for _, c := range [][2]string{
		{"Transfer-Encoding: chunked", chunks(text)},
		{"Content-Encoding: gzip", pack(gzip.NewWriter, text) + "\x00\x00"},
		{"Content-Encoding: GZIP\r\nTransfer-Encoding: chunked", chunks(pack(gzip.NewWriter, text))},
		{"Content-Encoding: deflate", pack(zlib.NewWriter, text)},
		{"Content-Encoding: deflate", pack(bare, text)},
		{"Content-Encoding: zstd", pack(standard, text)},
		{"Content-Encoding: utf-8", text},
		// Stored decoded, under the old headers.
		{"Content-Encoding: gzip\r\nTransfer-Encoding: chunked", text},
		{"Content-Encoding: deflate\r\nContent-Length: 9", text},
	} {
		r := open(t, record("response", "/", ok+c[0]+"\r\n\r\n"+c[1]))
		if body, err := r.Body(t.Context(), r.Nodes[0].Record); string(body) != text || r.Summary.State != crawl.Done {
			t.Errorf("%q: got %q, %v, in state %s", c[0], body, err, r.Summary.State)
		}
	}
}

func TestUnreadableResponseIsUncheckedAndTheRestImports(t *testing.T) {
	zipped := pack(gzip.NewWriter, strings.Repeat("words ", 100))
	expectPages(t, open(t,
		record("response", "/", ok+"\r\n<title>Home</title>", "WARC-Payload-Digest: sha1:A"),
		record("revisit", "/same", ok+"\r\n", "WARC-Payload-Digest: sha1:A"),
		record("revisit", "/elsewhere", ok+"\r\n", "WARC-Payload-Digest: sha1:B"),
		record("response", "/truncated", ok+"\r\n<p>", "WARC-Truncated: length"),
		record("response", "/short", ok+"Content-Length: 99\r\n\r\n<p>"),
		record("response", "/chunk", ok+"Transfer-Encoding: chunked\r\n\r\nff\r\n<p>"),
		record("response", "/gzip", ok+"Content-Encoding: gzip\r\n\r\n"+zipped[:len(zipped)-9]),
		record("response", "/range", "HTTP/1.1 206 Part\r\nContent-Range: bytes 0-2/99\r\n\r\nabc"),
		record("response", "/noise", "hello"),
		record("response", "/huge", ok+"Content-Encoding: gzip\r\n\r\n"+pack(gzip.NewWriter, string(make([]byte, 65<<20)))),
	), "/ 0 ok Home", "/same 0 ok Home", "/elsewhere 0 unchecked garbled", "/truncated 0 unchecked garbled", "/short 0 unchecked garbled",
		"/chunk 0 unchecked garbled", "/gzip 0 unchecked garbled", "/range 0 unchecked garbled", "/noise 0 unchecked garbled", "/huge 0 unchecked too-large")
}

func TestBadFileIsRefusedWithItsCause(t *testing.T) {
	good := page("/", "<title>Home</title>")
	damaged := []byte(pack(gzip.NewWriter, good))
	damaged[len(damaged)-6]++
	for file, cause := range map[string]string{
		"":                                "empty",
		"<!doctype html>":                 "not a WARC",
		pack(gzip.NewWriter, "url,title"): "not a WARC",
		"PK\x03\x04":                      "ZIP",
		record("warcinfo", "x", "a: b"):   "no response",
		good + good[:len(good)-10]:        "cut short, at record 2",
		good + "WARC/1.0\r\nWARC-Type: x\r\n\r\n":                  "record 2: its Content-Length",
		strings.Replace(good, "Home", "Home and more", 1) + good:   "record 1: no record follows",
		good + "WARC/1.0\r\nA: " + strings.Repeat("x", 1<<20):      "too long",
		good + "WARC/1.0\r\n" + strings.Repeat("A: b\r\n", 10_000): "too long",
		string(damaged): "damaged",
	} {
		s := new(store.Memory)
		err := try(t, s, file)
		if left, _ := s.Summaries(t.Context()); err == nil || !strings.Contains(err.Error(), cause) || len(left) > 0 {
			t.Errorf("%.60q: got %v and %d crawls, want %q", file, err, len(left), cause)
		}
	}
}

func FuzzImport(f *testing.F) {
	f.Add([]byte(moved("/a", "/") + record("response", "/", ok+"Transfer-Encoding: chunked\r\nContent-Encoding: deflate\r\n\r\n9\r\n<a href=a\r\n0\r\n\r\n")))
	f.Add([]byte(record("metadata", "urn:spinneret:1:crawl", `{"urls":1,"summary":{"state":"done"}}`) + page("/", "")))
	f.Fuzz(func(t *testing.T, file []byte) {
		s := new(store.Memory)
		failed := try(t, s, string(file)) != nil
		if _, err := crawl.Open(t.Context(), s, "c"); failed != (err != nil) {
			t.Errorf("the import failed: %v; opening its crawl: %v", failed, err)
		}
	})
}
