package proxy

import (
	"context"
	"errors"
	"slices"
	"sync"

	"spinneret/core/fetch"
	"spinneret/core/relay"
)

// The tab has no use for part of a response, so frames go out in parcels of
// about this size. Most pages are one parcel, from Head to End.
const parcelSize = 64 << 10

type copyBuffer [parcelSize / 2]byte

// A parcel holds whole frames. It goes back to its channel's pool once it is written.
type parcel struct{ frames []byte }

// A reply turns one response into frames.
type reply struct {
	ctx     context.Context
	id      int
	channel *channel
	parcel  *parcel
}

// run leaves the last parcel for the caller to flush.
func (r *reply) run(req *fetch.Request) {
	answer, failure := r.channel.upstream.Do(r.ctx, req)
	if failure != nil {
		r.fail(failure)
		return
	}
	defer answer.Body.Close()

	length := answer.Header.Length()
	size := req.Expect(length)
	r.add(relay.Frame{Kind: relay.Head, Status: answer.Status, Header: answer.Header, SetCookie: answer.SetCookie, Size: size})
	if len(r.parcel.frames) > relay.MaxFrame {
		r.parcel = nil
		r.fail(&fetch.Failure{Fault: fetch.Garbled, Detail: "the headers are too large"})
		return
	}
	buffer := take[copyBuffer](&r.channel.buffers)
	defer r.channel.buffers.Put(buffer)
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
	if len(r.parcel.frames) < parcelSize {
		return len(p), nil
	}
	return len(p), r.flush()
}

func (r *reply) fail(failure *fetch.Failure) {
	r.add(relay.Frame{Kind: relay.Fail, Fault: failure.Fault, Detail: failure.Detail[:min(len(failure.Detail), 1000)]})
}

func (r *reply) add(frame relay.Frame) {
	if frame.ID = r.id; r.parcel == nil {
		r.parcel = take[parcel](&r.channel.parcels)
		r.parcel.frames = slices.Grow(r.parcel.frames[:0], 2*parcelSize)
	}
	r.parcel.frames = frame.Append(r.parcel.frames)
}

// flush sends nothing once the call is cancelled: what failed then was not the site's fault.
func (r *reply) flush() error {
	if err := r.ctx.Err(); err != nil || r.parcel == nil {
		return err
	}
	select {
	case r.channel.outbox <- r.parcel:
		r.parcel = nil
		return nil
	case <-r.ctx.Done():
		return r.ctx.Err()
	}
}

func take[T any](pool *sync.Pool) *T {
	if used, ok := pool.Get().(*T); ok {
		return used
	}
	return new(T)
}
