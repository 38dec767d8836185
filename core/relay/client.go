package relay

import (
	"context"
	"io"
	"sync"

	"spinneret/core/fetch"
)

// A Post delivers one message to the relay and returns its streamed answer. Any
// status but success is an error. When ctx ends, so do the post and the stream.
type Post func(ctx context.Context, message []byte) (io.ReadCloser, error)

// Probe reports whether a relay answers.
func Probe(ctx context.Context, post Post) bool {
	answer, err := post(ctx, (&Message{Verb: Hello}).Encode())
	if err != nil {
		return false
	}
	defer answer.Close()
	text, err := io.ReadAll(io.LimitReader(answer, int64(len(Greeting))+1))
	return err == nil && string(text) == Greeting
}

// A Client is a fetch.Fetcher that multiplexes its requests through the relay.
// It needs no closing: its goroutines end a few seconds after its last request.
type Client struct {
	post     Post
	newSpool func() fetch.Spool

	mu      sync.Mutex // Guards channel, and all that it and its calls hold.
	channel *channel   // Nil while idle, and after the relay has failed.
}

// NewClient returns a client. newSpool holds its large bodies, and may be nil.
func NewClient(post Post, newSpool func() fetch.Spool) *Client {
	return &Client{post: post, newSpool: newSpool}
}

// Fetch implements fetch.Fetcher. If the relay stops answering, every pending
// Fetch fails with fetch.RelayDown, and the next one tries afresh.
func (c *Client) Fetch(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	call := &call{request: req, done: make(chan error, 1)}
	call.response.Body.NewSpool = c.newSpool

	c.mu.Lock()
	if c.channel == nil {
		c.channel = open(c)
	}
	channel := c.channel
	id := channel.add(call)
	c.mu.Unlock()

	select {
	case err := <-call.done:
		if err != nil {
			return nil, err
		}
		return &call.response, nil
	case <-ctx.Done():
		c.mu.Lock()
		defer c.mu.Unlock()
		channel.abandon(id)
		return nil, context.Cause(ctx)
	}
}

// A call is one Fetch that is waiting for its frames.
type call struct {
	request  *fetch.Request
	response fetch.Response
	sent     bool
	done     chan error
}

// absorb adds a frame to the response. An error ends the call.
func (c *call) absorb(f *Frame) error {
	res := &c.response
	switch f.Kind {
	case Head:
		res.Status, res.Header, res.SetCookie = f.Status, f.Header, f.SetCookie
		res.Body.Bytes = make([]byte, 0, min(f.Size, fetch.MemoryLimit))
	case Data:
		if _, err := res.Body.Write(f.Data); err != nil {
			return &fetch.Failure{Fault: fetch.Cut, Detail: "the body could not be kept: " + err.Error()}
		}
	case End:
		if res.Oversize = f.Oversize; res.Oversize && !c.request.Prefix {
			res.Body = fetch.Body{}
		}
	case Fail:
		return &fetch.Failure{Fault: f.Fault, Detail: f.Detail}
	}
	return nil
}
