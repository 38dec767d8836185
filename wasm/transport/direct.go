//go:build js && wasm

package transport

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"golang.org/x/text/encoding/charmap"

	"spinneret/core/address"
	"spinneret/core/fetch"
	"spinneret/core/weburl"
	"spinneret/wasm/bridge"
)

// direct makes each request with the browser's own fetch.
type direct struct {
	home     string // The page's origin.
	newSpool func() fetch.Spool
	buffers  sync.Pool // Of *copyBuffer.
}

type copyBuffer [64 << 10]byte

// Fetch implements fetch.Fetcher.
func (d *direct) Fetch(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	res, failure := d.fetch(ctx, req)
	switch {
	case failure == nil:
		return res, nil
	case errors.Is(context.Cause(ctx), context.DeadlineExceeded):
		failure.Fault = fetch.Timeout // The caller needs to know that it was the browser that waited.
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	failure.Direct = true
	return nil, failure
}

func (d *direct) fetch(ctx context.Context, req *fetch.Request) (*fetch.Response, *fetch.Failure) {
	if refusal := address.CheckHost(weburl.Hostname(req.URL), req.Private); refusal != nil {
		return nil, refusal
	}
	// Across origins a conditional header would need a preflight, which few sites answer.
	conditional := (req.ETag != "" || req.LastModified != "") && weburl.Origin(req.URL) == d.home
	e, failure := ask(ctx, req, conditional)
	if failure != nil {
		return nil, failure
	}
	defer e.Close()

	res := &fetch.Response{Status: e.response.Get("status").Int(), Header: headerOf(e.response), Direct: true}
	if e.response.Get("redirected").Truthy() {
		landed, err := weburl.Parse(e.response.Get("url").Text())
		if err != nil {
			return nil, &fetch.Failure{Fault: fetch.Opaque, Detail: "a redirect led to a bad URL: " + err.Error()}
		}
		// The browser has been there already, but what it found need not be kept.
		if refusal := address.CheckHost(weburl.Hostname(landed.Href), req.Private); refusal != nil {
			return nil, refusal
		}
		res.Landed = landed.Href
	}
	if e.ended {
		return res, nil
	}
	if err := d.readBody(e, req, res); err != nil {
		return nil, &fetch.Failure{Fault: fetch.Cut, Detail: "the body was cut short: " + err.Error()}
	}
	return res, nil
}

// ask returns once the head of the final answer has arrived. A redirect that
// the browser follows takes the request's headers along, wherever it leads, so
// only a request with none follows one.
func ask(ctx context.Context, req *fetch.Request, conditional bool) (*exchange, *fetch.Failure) {
	init := bridge.Object{"referrerPolicy": "no-referrer"}
	if req.Head {
		init["method"] = "HEAD"
	}
	if conditional || len(req.Header) > 0 {
		headers, failure := headersFor(req, conditional)
		if failure != nil {
			return nil, failure
		}
		init["headers"], init["redirect"] = headers, "manual"
	}
	e, err := start(ctx, req.URL, init)
	if err != nil {
		return nil, &fetch.Failure{Fault: fetch.Opaque, Detail: err.Error()}
	}
	if init["redirect"] == nil || e.response.Get("type").Text() != "opaqueredirect" {
		return e, nil
	}
	e.Close()
	if len(req.Header) == 0 {
		return ask(ctx, req, false)
	}
	return nil, &fetch.Failure{Fault: fetch.Unfollowed, Detail: "the browser hides where this redirect leads; the relay can follow it"}
}

// headersFor fails if the browser would drop one of the user's headers, such as
// Cookie: it does so in silence, and the crawl would not be the one asked for.
func headersFor(req *fetch.Request, conditional bool) (bridge.Value, *fetch.Failure) {
	headers := bridge.Global("Request").New(req.URL).Get("headers")
	add := func(name, value string) bool {
		latin1, _ := charmap.ISO8859_1.NewDecoder().String(value) // JavaScript wants a character per byte.
		return headers.Call("append", name, latin1).Err() == nil && headers.Call("has", name).Truthy()
	}
	for i := 0; i+1 < len(req.Header); i += 2 {
		if name := req.Header[i]; !add(name, req.Header[i+1]) {
			return headers, &fetch.Failure{Fault: fetch.Unsent, Detail: name}
		}
	}
	if conditional && req.ETag != "" {
		add("if-none-match", req.ETag)
	}
	if conditional && req.LastModified != "" {
		add("if-modified-since", req.LastModified)
	}
	return headers, nil
}

// headerOf brings all the headers across in one string. The browser has already
// left out Set-Cookie.
func headerOf(response bridge.Value) fetch.Header {
	latin1 := bridge.Global("Array").Call("from", response.Get("headers")).Call("flat").Call("join", "\n").Text()
	text, _ := charmap.ISO8859_1.NewEncoder().String(latin1) // Each character stands for a byte.
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

func (d *direct) readBody(body io.Reader, req *fetch.Request, res *fetch.Response) (err error) {
	buffer, ok := d.buffers.Get().(*copyBuffer)
	if !ok {
		buffer = new(copyBuffer)
	}
	defer d.buffers.Put(buffer)

	length := res.Header.Length()
	res.Body = fetch.Body{NewSpool: d.newSpool, Bytes: make([]byte, 0, min(req.Expect(length), fetch.MemoryLimit))}
	res.Oversize, err = req.CopyBody(&res.Body, body, length, buffer[:])
	if res.Oversize && !req.Prefix {
		res.Body = fetch.Body{}
	}
	return err
}
