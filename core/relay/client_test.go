package relay

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"spinneret/core/fetch"
)

// These tests need a clock that they control. The rest run against the real
// server, in www/serve/proxy.

// A fakeRelay takes 10 ms over a batch and a second over a stream, in which it
// answers every call that it holds.
type fakeRelay struct {
	mu      sync.Mutex
	held    []Call
	batches []int // Their sizes.
	streams int
}

func (r *fakeRelay) post(_ context.Context, data []byte) (io.ReadCloser, error) {
	m, err := DecodeMessage(data)
	if err != nil {
		return nil, err
	}
	time.Sleep(map[Verb]time.Duration{Send: 10 * time.Millisecond, Listen: time.Second}[m.Verb])
	r.mu.Lock()
	defer r.mu.Unlock()
	var stream []byte
	if m.Verb == Send {
		r.held, r.batches = append(r.held, m.Calls...), append(r.batches, len(m.Calls))
	} else {
		for _, call := range r.held {
			stream = append(stream, streamOf(Frame{Kind: Head, ID: call.ID, Status: 200}, Frame{Kind: End, ID: call.ID})...)
		}
		stream = append(stream, streamOf(Frame{Kind: Rest})...)
		r.held = nil
		r.streams++
	}
	return io.NopCloser(bytes.NewReader(stream)), nil
}

func TestRequestsMadeDuringAPostShareTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		relay := &fakeRelay{}
		client := NewClient(relay.post, nil)
		abandoned, abandon := context.WithCancel(t.Context())
		for i := range 1 + maxBatch + 5 {
			go func() {
				if res, err := client.Fetch(t.Context(), &fetch.Request{}); err != nil || res.Status != 200 {
					t.Errorf("got %+v, %v", res, err)
				}
			}()
			if i == 0 {
				synctest.Wait()
				go func() { _, _ = client.Fetch(abandoned, &fetch.Request{}) }()
			}
		}
		synctest.Wait()
		abandon() // Before it was sent, so it never is.
		time.Sleep(time.Minute)
		relay.mu.Lock()
		defer relay.mu.Unlock()
		if b := relay.batches; len(b) != 3 || b[0] != 1 || b[1] != maxBatch || b[2] != 5 {
			t.Errorf("batches of %v", b)
		}
		if relay.streams != 2 {
			t.Errorf("%d streams: want one with the answers, one idle, and then none", relay.streams)
		}
	})
}

func TestAFaultyRelayNeverBlamesTheURL(t *testing.T) {
	says := func(answer []byte) Post {
		return func(context.Context, []byte) (io.ReadCloser, error) {
			return io.NopCloser(bytes.NewReader(answer)), nil
		}
	}
	for name, post := range map[string]Post{
		"refuses":      func(context.Context, []byte) (io.ReadCloser, error) { return nil, errors.New("refused") },
		"hangs":        func(ctx context.Context, _ []byte) (io.ReadCloser, error) { <-ctx.Done(); return nil, ctx.Err() },
		"sends a page": says([]byte("<!doctype html>")),
		"stops short":  says(streamOf(Frame{Kind: Head, ID: 1, Status: 200}, Frame{Kind: Data, ID: 1, Data: []byte("x")})),
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				_, err := NewClient(post, nil).Fetch(t.Context(), &fetch.Request{})
				if failure, ok := errors.AsType[*fetch.Failure](err); !ok || failure.Fault != fetch.RelayDown {
					t.Errorf("got %v", err)
				}
			})
		})
	}
}

func TestOnlyTheGreetingProvesARelay(t *testing.T) {
	for answer, want := range map[string]bool{Greeting: true, Greeting + "0": false, "": false, "<!doctype html>": false} {
		post := func(context.Context, []byte) (io.ReadCloser, error) {
			return io.NopCloser(strings.NewReader(answer)), nil
		}
		if Probe(t.Context(), post) != want {
			t.Errorf("%q: want %v", answer, want)
		}
	}
}
