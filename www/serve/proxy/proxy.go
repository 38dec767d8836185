// Package proxy is the server's end of the protocol in core/relay. It must be
// reachable only on loopback, behind a check of the Host header.
package proxy

import (
	"io"
	"net/http"
	"sync"
	"time"

	"spinneret/core/relay"
	"spinneret/www/serve/upstream"
)

const (
	maxMessage = 32 << 20
	// A browser gives a host six connections, for all its tabs. When they may be
	// running out, streams take short turns so that batches get through.
	streamLife, crowdedStreamLife = 1500 * time.Millisecond, 50 * time.Millisecond
	crowd                         = 4
	// A channel that is not read for this long has lost its tab.
	channelLife = time.Minute
)

// A Server answers posts to relay.Path.
type Server struct {
	upstream *upstream.Client

	mu       sync.Mutex
	channels map[string]*channel
	streams  int
}

// New returns a server that makes its requests with client.
func New(client *upstream.Client) *Server {
	return &Server{upstream: client, channels: map[string]*channel{}}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "The relay takes only POST.", http.StatusMethodNotAllowed)
		return
	}
	if r.Header.Get("Origin") != "http://"+r.Host || r.Header.Get(relay.Header) != relay.Version {
		http.Error(w, "The relay serves only its own page.", http.StatusForbidden)
		return
	}
	var m *relay.Message
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessage))
	if err == nil {
		m, err = relay.DecodeMessage(data)
	}
	if err != nil {
		http.Error(w, "Bad relay message: "+err.Error(), http.StatusBadRequest)
		return
	}
	// What other sites say travels as data, and can never render on this origin.
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Cache-Control", "no-store")
	if m.Verb == relay.Hello {
		_, _ = io.WriteString(w, relay.Greeting)
		return
	}
	c := s.channel(m)
	switch {
	case c == nil:
		http.Error(w, "The relay has lost this channel.", http.StatusGone)
	case m.Verb == relay.Send:
		c.accept(m)
		w.WriteHeader(http.StatusNoContent)
	default:
		s.stream(w, r, c)
	}
}

// channel returns nil if requests that the tab believes sent are unknown here.
func (s *Server) channel(m *relay.Message) *channel {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.channels[m.Channel]
	if c == nil && m.Batches == 0 {
		c = newChannel(s.upstream, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			delete(s.channels, m.Channel)
		})
		s.channels[m.Channel] = c
	}
	if c == nil || !c.has(m.Batches) {
		return nil
	}
	return c
}

func (s *Server) stream(w http.ResponseWriter, r *http.Request, c *channel) {
	life := streamLife
	if s.countStreams(+1) > crowd {
		life = crowdedStreamLife
	}
	defer s.countStreams(-1)
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(channelLife)) // net/http clears it afterwards.
	c.stream(r.Context(), w, life)
}

func (s *Server) countStreams(change int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.streams += change
	return s.streams
}
