package crawl

import (
	"bufio"
	"compress/gzip"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

// A scripted site maps request targets to answers, given in turn. "*" answers
// every other target but /robots.txt, and {origin} stands for the site's origin.
type scripted map[string]turns

type turns []reply

type reply struct {
	Status    int
	Headers   map[string]string
	Body, Hex string
	Gzip      bool
	Delay     int
}

func (t *turns) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = []byte("[" + string(data) + "]")
	}
	return json.Unmarshal(data, (*[]reply)(t))
}

func (r *reply) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &r.Body)
	}
	type plain reply
	return json.Unmarshal(data, (*plain)(r))
}

func (s scripted) handler() http.Handler {
	var mu sync.Mutex
	asked := map[string]int{}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answers, ok := s[r.RequestURI]
		if !ok && r.RequestURI != "/robots.txt" {
			answers = s["*"]
		}
		if answers == nil {
			answers = turns{{Status: 404}}
		}
		mu.Lock()
		answer := answers[min(asked[r.RequestURI], len(answers)-1)]
		asked[r.RequestURI]++
		mu.Unlock()

		time.Sleep(time.Duration(answer.Delay+5) * time.Millisecond)
		fill := strings.NewReplacer("{origin}", "http://"+r.Host).Replace
		w.Header().Set("Content-Type", "text/html")
		for name, value := range answer.Headers {
			w.Header().Set(name, fill(value))
		}
		var out io.Writer = w
		if answer.Gzip {
			w.Header().Set("Content-Encoding", "gzip")
			zipped := gzip.NewWriter(w)
			defer zipped.Close()
			out = zipped
		}
		w.WriteHeader(max(answer.Status, 200))
		raw, _ := hex.DecodeString(answer.Hex)
		_, _ = out.Write(append(raw, fill(answer.Body)...))
	})
}

// serveRaw is a server that takes any request target. net/http refuses "/50%off".
func serveRaw(t *testing.T, handler http.Handler) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				reader := textproto.NewReader(bufio.NewReader(conn))
				line, _ := reader.ReadLine()
				if _, err := reader.ReadMIMEHeader(); err == nil {
					answer := httptest.NewRecorder()
					handler.ServeHTTP(answer, &http.Request{RequestURI: strings.Fields(line)[1], Host: listener.Addr().String()})
					response := answer.Result()
					response.Close = true
					_ = response.Write(conn)
				}
			}()
		}
	}()
	return "http://" + listener.Addr().String()
}

type crawlCase struct {
	Name    string
	Options map[string]any
	Site    scripted
	Expect  struct {
		Fetched, Never, Repeats []string
		Problems                [][3]any
		Depths, GapMs           map[string]int
		Titles, Verdicts        map[string]string
		Peak, AtMost            int
		AnyState                bool
	}
}

func TestCases(t *testing.T) {
	var cases []crawlCase
	for _, file := range []string{"testdata/cases.json", "testdata/standards.json"} {
		var more []crawlCase
		if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &more) != nil {
			t.Fatal("cannot read", file)
		}
		cases = append(cases, more...)
	}
	app, browser := harness.Start(t), harness.Launch(t)
	tab := browser.Open(app.URL)
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			site := sites.Record(c.Site.handler())
			origin := serveRaw(t, site)
			got := runCrawl(tab.For(t), origin+"/", c.Options)
			c.checkRequests(t, site)
			c.checkResult(t, got, origin)
		})
	}
}

func (c crawlCase) checkRequests(t *testing.T, site *sites.Recorder) {
	times, want, total := site.Times(), c.Expect, 0
	for _, target := range want.Fetched {
		if times[target] == nil {
			t.Errorf("%s was not requested, only %q", target, slices.Collect(maps.Keys(times)))
		}
	}
	for target, at := range times {
		if total += len(at); slices.Contains(want.Never, target) || len(at) > 1 && !slices.Contains(want.Repeats, target) {
			t.Errorf("%s was requested %d times", target, len(at))
		}
	}
	for target, ms := range want.GapMs {
		if at := times[target]; len(at) < 2 || at[1].Sub(at[0]) < time.Duration(ms)*time.Millisecond {
			t.Errorf("%s was requested at %v, want a gap of %d ms", target, at, ms)
		}
	}
	if want.Peak > 0 && site.Peak() > want.Peak || want.AtMost > 0 && total > want.AtMost {
		t.Errorf("%d requests, %d at once", total, site.Peak())
	}
}

func (c crawlCase) checkResult(t *testing.T, got outcome, origin string) {
	want := c.Expect
	if !want.AnyState && got.Summary.State != "done" {
		t.Errorf("ended %s: %s", got.Summary.State, got.Summary.Reason)
	}
	for target, depth := range want.Depths {
		if page := got.page(origin + target); page.URL == "" || page.Depth != depth {
			t.Errorf("%s: %+v, want depth %d", target, page, depth)
		}
	}
	for target, title := range want.Titles {
		if page := got.page(origin + target); page.Title != title {
			t.Errorf("%s: %+v, want title %q", target, page, title)
		}
	}
	for target, verdict := range want.Verdicts {
		if page := got.page(origin + target); string(page.Verdict) != verdict {
			t.Errorf("%s: %+v, want %s", target, page, verdict)
		}
	}
	var problems, wanted []string
	for _, p := range got.Problems {
		var sources []string
		for _, s := range p.Sources {
			sources = append(sources, s.URL)
		}
		if slices.Sort(sources); p.Kind == "broken" || p.Kind == "missing-anchor" {
			problems = append(problems, strings.ReplaceAll(fmt.Sprint([]any{p.Kind, p.URL, sources}), origin, ""))
		}
	}
	for _, p := range want.Problems {
		wanted = append(wanted, fmt.Sprint(p))
	}
	slices.Sort(problems)
	if slices.Sort(wanted); !slices.Equal(problems, wanted) {
		t.Errorf("problems %v, want %v", problems, wanted)
	}
}
