// Package upstream makes the relay's requests to the sites being crawled: one
// GET or HEAD at a time, to addresses that the policy allows, following nothing.
package upstream

import (
	"context"
	"crypto/tls"
	"io"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"

	"spinneret/core/fetch"
)

// A session outlasts a crawl that is paused overnight. Its connections close
// much sooner.
const sessionLife = 24 * time.Hour

// Config is what a Client needs from its surroundings.
type Config struct {
	UserAgent string
	// OwnPort is the relay's port, which is never dialled on loopback.
	OwnPort uint16
	// Resolve looks up a host name. If nil, the system's resolver does.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	// TLS may be nil.
	TLS *tls.Config
}

// A Client is safe for concurrent use.
type Client struct {
	config Config

	mu       sync.Mutex
	sessions map[string]*session
}

// NewClient returns a client with no sessions.
func NewClient(config Config) *Client {
	return &Client{config: config, sessions: map[string]*session{}}
}

// An Answer is a response whose body is still to be read.
type Answer struct {
	Status    int
	Header    fetch.Header // Never with Set-Cookie.
	SetCookie bool
	// Body is decoded, and must be closed. Its errors, but for io.EOF, are *fetch.Failure.
	Body io.ReadCloser
}

// Do sends req and waits for the head of its answer. Ending ctx abandons both.
func (c *Client) Do(ctx context.Context, req *fetch.Request) (*Answer, *fetch.Failure) {
	out, failure := newRequest(ctx, req, c.config.UserAgent)
	if failure != nil {
		return nil, failure
	}
	s := c.session(req.Session)
	s.jar.addTo(out)
	transport := s.public
	if req.Private {
		transport = s.private
	}
	// RoundTrip, unlike http.Client, leaves Location unread.
	res, err := transport.RoundTrip(out)
	if err != nil {
		return nil, failureOf(err)
	}
	changed := s.jar.takeFrom(out, res)
	return &Answer{Status: res.StatusCode, Header: headerOf(res), SetCookie: changed, Body: newBody(res)}, nil
}

func headerOf(res *http.Response) fetch.Header {
	header := make(fetch.Header, 0, 2*len(res.Header))
	for _, name := range slices.Sorted(maps.Keys(res.Header)) {
		if name == "Set-Cookie" || name == "Set-Cookie2" {
			continue
		}
		for _, value := range res.Header[name] {
			header.Add(name, value)
		}
	}
	return header
}

// A session is all that one crawl's requests share.
type session struct {
	jar  jar
	pins *pins
	// The two pools keep a connection that was opened with leave to be private
	// from serving a request that has none.
	public, private *http.Transport
	expiry          *time.Timer
}

func (c *Client) session(name string) *session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.sessions[name]; s != nil {
		s.expiry.Reset(sessionLife)
		return s
	}
	pins := &pins{}
	s := &session{
		jar:     newJar(),
		pins:    pins,
		public:  newTransport(&dialer{config: c.config, pins: pins}),
		private: newTransport(&dialer{config: c.config, pins: pins, leave: true}),
		expiry: time.AfterFunc(sessionLife, func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			delete(c.sessions, name)
		}),
	}
	c.sessions[name] = s
	return s
}

// newTransport sets no Proxy: through one, the dialer would check the proxy's
// address and not the site's.
func newTransport(d *dialer) *http.Transport {
	return &http.Transport{
		DialContext:            d.dial,
		DialTLSContext:         d.dialTLS,
		ForceAttemptHTTP2:      true,
		DisableCompression:     true,
		MaxIdleConns:           256,
		MaxIdleConnsPerHost:    64,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: 256 << 10, // As in Chromium.
		ReadBufferSize:         32 << 10,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 10 * time.Second},
	}
}
