// Package fetch declares how the spider asks for one URL, whatever carries the
// request.
package fetch

import (
	"context"
	"strings"
)

// A Fetcher makes one request and reads its answer. It does not retry and has
// no timeout of its own. Its error is a *Failure, or ctx's cause once ctx has
// ended; then it returns at once and abandons the request. A passed deadline may
// be given as either.
type Fetcher interface {
	Fetch(ctx context.Context, req *Request) (*Response, error)
}

// Func adapts a function to a Fetcher.
type Func func(context.Context, *Request) (*Response, error)

// Fetch calls f.
func (f Func) Fetch(ctx context.Context, req *Request) (*Response, error) { return f(ctx, req) }

// A Request is one GET or HEAD.
type Request struct {
	Session string // Requests of one session share cookies and pinned addresses, and nothing with others.
	URL     string // Canonical.
	Head    bool   // HEAD instead of GET.
	Header  Header // The user's headers. They must reach URL's origin and no other.
	// ETag and LastModified make the request conditional, where the transport can.
	ETag, LastModified string
	// Private lets URL be a loopback or private address: the user gave its origin.
	Private bool
	// MaxBody is how many decoded bytes to read at most; 0 reads none.
	MaxBody int
	// Prefix asks for the first MaxBody bytes of a longer body. Without it a
	// longer body is dropped, unread if its length was declared.
	Prefix bool
}

// A Response is a server's answer.
type Response struct {
	Status int
	Header Header // As sent, but never with Set-Cookie.
	// Landed is the URL that answered, if the transport followed redirects to it.
	Landed    string
	SetCookie bool // The answer changed the session's cookies.
	Direct    bool // The browser fetched it, not the relay.
	Oversize  bool // The body is longer than MaxBody.
	Body      Body // Decoded.
}

// Header holds lower-case names and their values in turn. Names may repeat.
type Header []string

// Get returns the first value of a lower-case name.
func (h Header) Get(name string) string {
	for i := 0; i+1 < len(h); i += 2 {
		if h[i] == name {
			return h[i+1]
		}
	}
	return ""
}

// Values returns every value of a lower-case name.
func (h Header) Values(name string) (values []string) {
	for i := 0; i+1 < len(h); i += 2 {
		if h[i] == name {
			values = append(values, h[i+1])
		}
	}
	return values
}

// Add appends a header.
func (h *Header) Add(name, value string) { *h = append(*h, strings.ToLower(name), value) }

// A Fault is a kind of failure.
type Fault uint8

// The faults. The relay sees the network and can name a cause; the browser cannot.
const (
	DNS        Fault = iota + 1 // The name did not resolve.
	Connect                     // No connection could be made.
	TLS                         // The handshake or the certificate was bad.
	Timeout                     // No whole answer came in time.
	Cut                         // The connection ended before the answer did.
	Garbled                     // The answer was not HTTP, or its body would not decode.
	Opaque                      // A direct fetch failed: CORS, DNS or TLS, and the browser will not say which.
	Unfollowed                  // A direct request with the user's headers met a redirect.
	Unsent                      // The browser will not send one of the user's headers, which Detail names.
	Private                     // The address is loopback or private, and the request had no leave.
	Forbidden                   // The address is one that is never allowed.
	RelayDown                   // The relay did not answer. This says nothing about the URL.
)

// A Failure is a request that got no whole answer.
type Failure struct {
	Fault  Fault
	Detail string // The cause in the network's own words. Never holds a header's value.
	Direct bool   // The browser made the request, not the relay.
}

func (f *Failure) Error() string { return f.Detail }
