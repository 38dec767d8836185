package proxy

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"spinneret/core/fetch"
	"spinneret/core/relay"
	"spinneret/www/serve/upstream"
)

// A rig is a site, a relay and a client, joined by real connections.
type rig struct {
	t           testing.TB
	site, relay *httptest.Server
	server      atomic.Pointer[Server]
	client      *relay.Client
}

func newRig(t testing.TB, site http.HandlerFunc) *rig {
	r := &rig{t: t, site: httptest.NewServer(site)}
	r.restart()
	r.relay = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { r.server.Load().ServeHTTP(w, req) }))
	r.client = relay.NewClient(r.post, nil)
	t.Cleanup(func() {
		for _, server := range []*httptest.Server{r.relay, r.site} {
			server.Config.Close()
		}
	})
	return r
}

func (r *rig) restart() { r.server.Store(New(upstream.NewClient(upstream.Config{}))) }

func (r *rig) post(ctx context.Context, message []byte) (io.ReadCloser, error) {
	req, _ := http.NewRequestWithContext(ctx, http.MethodPost, r.relay.URL, bytes.NewReader(message))
	req.Header = http.Header{"Origin": {r.relay.URL}, relay.Header: {relay.Version}}
	res, err := r.relay.Client().Do(req)
	if err != nil {
		return nil, err
	}
	if res.StatusCode/100 != 2 {
		res.Body.Close()
		return nil, errors.New(res.Status)
	}
	return res.Body, nil
}

func (r *rig) request(path string) *fetch.Request {
	return &fetch.Request{URL: r.site.URL + path, Private: true, MaxBody: 1 << 40}
}

func (r *rig) expect(path, want string) {
	res, err := r.client.Fetch(r.t.Context(), r.request(path))
	if err != nil {
		r.t.Errorf("%s: %v", path, err)
	} else if string(res.Body.Bytes) != want {
		r.t.Errorf("%s: %d bytes that are not the %d wanted", path, res.Body.Size, len(want))
	}
}

// background starts a Fetch and returns where its error will arrive.
func (r *rig) background(ctx context.Context, req *fetch.Request) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := r.client.Fetch(ctx, req)
		done <- err
	}()
	return done
}

func faultOf(err error) fetch.Fault {
	if failure, ok := errors.AsType[*fetch.Failure](err); ok {
		return failure.Fault
	}
	return 0
}

// repeater answers /N with its own path N times.
func repeater(w http.ResponseWriter, r *http.Request) {
	n, _ := strconv.Atoi(r.URL.Path[1:])
	_, _ = io.WriteString(w, strings.Repeat(r.URL.Path, n))
}

// hanger is a repeater whose /hang never answers, and says when it starts and ends.
func hanger() (http.HandlerFunc, <-chan struct{}) {
	events := make(chan struct{}, 100)
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hang" {
			events <- struct{}{}
			<-r.Context().Done()
			events <- struct{}{}
		}
		repeater(w, r)
	}, events
}

func TestInterleavedBodiesArriveWhole(t *testing.T) {
	r := newRig(t, repeater)
	var all sync.WaitGroup
	for i := range 100 {
		path := fmt.Sprint("/", i*i*7)
		all.Go(func() { r.expect(path, strings.Repeat(path, i*i*7)) })
	}
	all.Wait()
}

func TestNeitherAHungNorAnEndlessURLHoldsUpTheRest(t *testing.T) {
	hang, events := hanger()
	flowing := make(chan struct{})
	r := newRig(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/endless" {
			hang(w, r)
			return
		}
		for i := 0; r.Context().Err() == nil; i++ {
			_, _ = w.Write(make([]byte, 1<<20))
			if i == 8 {
				close(flowing)
			}
		}
	})
	r.client = relay.NewClient(r.post, func() fetch.Spool { return drain{} })
	ctx, cancel := context.WithCancelCause(t.Context())
	hung, endless := r.background(ctx, r.request("/hang")), r.background(ctx, r.request("/endless"))
	<-events
	<-flowing
	r.expect("/2", "/2/2")

	cause := errors.New("enough")
	cancel(cause)
	if a, b := <-hung, <-endless; !errors.Is(a, cause) || !errors.Is(b, cause) {
		t.Errorf("cancelled with %v and %v", a, b)
	}
	<-events // The cancel has reached the site.
	r.expect("/1", "/1")
}

type drain struct{}

func (drain) Write([]byte) error                      { return nil }
func (drain) ReadAll(context.Context) ([]byte, error) { return nil, nil }

func TestABodyOutlastsItsStream(t *testing.T) {
	release := make(chan struct{})
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(make([]byte, 3*parcelSize))
		<-release
		_, _ = io.WriteString(w, "end")
	})
	var listens atomic.Int32
	r.client = relay.NewClient(func(ctx context.Context, data []byte) (io.ReadCloser, error) {
		if m, _ := relay.DecodeMessage(data); m.Verb == relay.Listen && listens.Add(1) == 2 {
			close(release)
		}
		return r.post(ctx, data)
	}, nil)
	r.expect("/", string(make([]byte, 3*parcelSize))+"end")
}

func TestBodyLimits(t *testing.T) {
	text := strings.Repeat("0123456789", 30000)
	r := newRig(t, func(w http.ResponseWriter, r *http.Request) {
		var out io.Writer = w
		switch r.URL.Path {
		case "/declared":
			w.Header().Set("Content-Length", strconv.Itoa(len(text)))
		case "/gzip":
			w.Header().Set("Content-Encoding", "gzip")
			z := gzip.NewWriter(w)
			defer z.Close()
			out = z
		}
		_, _ = io.WriteString(out, text)
	})
	for _, path := range []string{"/declared", "/chunked", "/gzip"} {
		for _, c := range []struct {
			max          int
			prefix, head bool
			want         string
			oversize     bool
		}{
			{max: len(text), want: text},
			{max: len(text), prefix: true, want: text},
			{max: len(text) - 1, oversize: true},
			{max: 5, prefix: true, want: "01234", oversize: true},
			{max: 0, oversize: path == "/declared"},
			{max: 5, head: true},
		} {
			req := r.request(path)
			req.MaxBody, req.Prefix, req.Head = c.max, c.prefix, c.head
			res, err := r.client.Fetch(t.Context(), req)
			if err != nil {
				t.Fatal(err)
			}
			if res.Status != 200 || string(res.Body.Bytes) != c.want || res.Oversize != c.oversize {
				t.Errorf("%+v: %d bytes, oversize %v", req, res.Body.Size, res.Oversize)
			}
		}
	}
}

func TestASiteFaultEndsOnlyItsOwnCall(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/99999" {
			w.Header().Set("Content-Length", "9999999")
		}
		repeater(w, r)
	})
	if err := <-r.background(t.Context(), r.request("/99999")); faultOf(err) != fetch.Cut {
		t.Errorf("got %v", err)
	}
	r.expect("/1", "/1")
}

func TestWhenTheRelayDiesAndReturns(t *testing.T) {
	for name, die := range map[string]func(*rig){
		"in a stream":     func(r *rig) { r.restart(); r.relay.CloseClientConnections() },
		"between streams": (*rig).restart,
	} {
		t.Run(name, func(t *testing.T) {
			site, events := hanger()
			r := newRig(t, site)
			a, b := r.background(t.Context(), r.request("/hang")), r.background(t.Context(), r.request("/hang"))
			<-events
			<-events
			r.expect("/1", "/1")
			die(r)
			if a, b := <-a, <-b; faultOf(a) != fetch.RelayDown || faultOf(b) != fetch.RelayDown {
				t.Errorf("got %v and %v", a, b)
			}
			r.expect("/1", "/1")
		})
	}
}

func TestADroppedStreamCancelsItsCalls(t *testing.T) {
	site, events := hanger()
	r := newRig(t, site)
	done := r.background(t.Context(), r.request("/hang"))
	<-events
	r.expect("/1", "/1")
	r.relay.CloseClientConnections()
	<-events
	if err := <-done; faultOf(err) != fetch.RelayDown {
		t.Errorf("got %v", err)
	}
}

func TestARepeatedBatchIsIgnored(t *testing.T) {
	var requests atomic.Int32
	r := newRig(t, func(http.ResponseWriter, *http.Request) { requests.Add(1) })
	r.client = relay.NewClient(func(ctx context.Context, data []byte) (io.ReadCloser, error) {
		if m, _ := relay.DecodeMessage(data); m.Verb == relay.Send {
			_, _ = r.post(ctx, data)
		}
		return r.post(ctx, data)
	}, nil)
	for range 5 {
		r.expect("/", "")
	}
	if requests.Load() != 5 {
		t.Errorf("%d requests", requests.Load())
	}
}

func TestAnUnreadChannelHoldsLittleAndExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := New(nil)
		c := server.channel(&relay.Message{Channel: "c"})
		var copied atomic.Int64
		go func() {
			r, chunk := &reply{ctx: c.ctx, channel: c}, make([]byte, parcelSize)
			for _, err := r.Write(chunk); err == nil; _, err = r.Write(chunk) {
				copied.Add(parcelSize)
			}
		}()
		synctest.Wait()
		if copied.Load() != outboxSize*parcelSize {
			t.Errorf("it holds %d bytes", copied.Load())
		}
		time.Sleep(channelLife)
		synctest.Wait()
		if len(server.channels) > 0 {
			t.Error("the channel is still there")
		}
	})
}

// BenchmarkManual passes as many pages and bytes as the PostgreSQL manual has, 32 at a time.
func BenchmarkManual(b *testing.B) {
	page := strings.Repeat("x", 13700)
	r := newRig(b, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	for b.Loop() {
		var next atomic.Int32
		var all sync.WaitGroup
		for range 32 {
			all.Go(func() {
				for next.Add(1) <= 1169 {
					r.expect("/", page)
				}
			})
		}
		all.Wait()
	}
}
