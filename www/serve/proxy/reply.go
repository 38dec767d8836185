package proxy

import (
	"context"
	"errors"
	"slices"
	"sync"

	"spinneret/core/fetch"
	"spinneret/core/relay"
	"spinneret/www/serve/upstream"
)

// The tab has no use for part of a response, so frames go out in parcels of
// about this size. Most pages are one parcel, from Head to End.
const parcelSize = 64 << 10

type copyBuffer [parcelSize / 2]byte

// A reply turns one response into frames.
type reply struct {
	ctx    context.Context
	id     int
	outbox chan<- []byte
	parcel []byte
}

// run leaves the last parcel for the caller to flush.
func (r *reply) run(client *upstream.Client, buffers *sync.Pool, req *fetch.Request) {
	answer, failure := client.Do(r.ctx, req)
	if failure != nil {
		r.fail(failure)
		return
	}
	defer answer.Body.Close()

	length := answer.Header.Length()
	size := req.Expect(length)
	r.add(relay.Frame{Kind: relay.Head, Status: answer.Status, Header: answer.Header, SetCookie: answer.SetCookie, Size: size})
	if len(r.parcel) > relay.MaxFrame {
		r.parcel = nil
		r.fail(&fetch.Failure{Fault: fetch.Garbled, Detail: "the headers are too large"})
		return
	}
	r.parcel = slices.Grow(r.parcel, min(size, parcelSize)+64)
	buffer, ok := buffers.Get().(*copyBuffer)
	if !ok {
		buffer = new(copyBuffer)
	}
	defer buffers.Put(buffer)
	oversize, err := req.CopyBody(r, answer.Body, length, buffer[:])
	if failure, ok := errors.AsType[*fetch.Failure](err); ok {
		r.fail(failure)
	} else if err == nil { // Any other error means that the call was cancelled.
		r.add(relay.Frame{Kind: relay.End, Oversize: oversize})
	}
}

// Write blocks while the outbox is full.
func (r *reply) Write(p []byte) (int, error) {
	r.add(relay.Frame{Kind: relay.Data, Data: p})
	if len(r.parcel) < parcelSize {
		return len(p), nil
	}
	return len(p), r.flush()
}

func (r *reply) fail(failure *fetch.Failure) {
	r.add(relay.Frame{Kind: relay.Fail, Fault: failure.Fault, Detail: failure.Detail[:min(len(failure.Detail), 1000)]})
}

func (r *reply) add(frame relay.Frame) {
	frame.ID = r.id
	r.parcel = frame.Append(r.parcel)
}

// flush sends nothing once the call is cancelled: what failed then was not the site's fault.
func (r *reply) flush() error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	select {
	case r.outbox <- r.parcel:
		r.parcel = nil
		return nil
	case <-r.ctx.Done():
		return r.ctx.Err()
	}
}
