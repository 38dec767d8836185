package proxy

import (
	"context"
	"net/http"
	"sync"
	"time"

	"spinneret/core/relay"
	"spinneret/www/serve/upstream"
)

const (
	// The outbox holds this many parcels. When it is full, calls stop reading
	// from their sites and wait in line, so that a huge body cannot shut out the rest.
	outboxSize = 64
	// Each write wakes three browser processes, so a parcel waits this long for
	// company, if any is on its way and the write is still small.
	linger    = time.Millisecond
	fullWrite = 256 << 10
)

// A channel holds one tab's calls, and their frames until the tab reads them.
type channel struct {
	upstream *upstream.Client
	ctx      context.Context // Ends with the channel.
	close    context.CancelFunc
	expiry   *time.Timer
	outbox   chan *parcel
	parcels  sync.Pool
	buffers  sync.Pool // Of *copyBuffer.

	mu      sync.Mutex
	batches int
	calls   map[int]context.CancelFunc
}

func newChannel(client *upstream.Client, closed func()) *channel {
	ctx, cancel := context.WithCancel(context.Background())
	context.AfterFunc(ctx, closed)
	return &channel{
		upstream: client, ctx: ctx, close: cancel, expiry: time.AfterFunc(channelLife, cancel),
		outbox: make(chan *parcel, outboxSize), calls: map[int]context.CancelFunc{},
	}
}

// has reports whether the channel is open and has accepted that many batches.
func (c *channel) has(batches int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.ctx.Err() == nil && batches <= c.batches
}

func (c *channel) accept(m *relay.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if m.Batches < c.batches {
		return // A browser repeats a post whose connection broke.
	}
	c.batches++
	for _, id := range m.Cancels {
		if cancel := c.calls[id]; cancel != nil {
			cancel()
		}
	}
	for _, call := range m.Calls {
		ctx, cancel := context.WithCancel(c.ctx)
		c.calls[call.ID] = cancel
		go func() {
			defer cancel()
			r := &reply{ctx: ctx, id: call.ID, channel: c}
			r.run(call.Request)
			c.mu.Lock()
			delete(c.calls, call.ID)
			c.mu.Unlock()
			_ = r.flush() // It fails only if nobody wants it.
		}()
	}
}

func (c *channel) busy() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.calls) > 0
}

// stream writes frames until life has passed. If it cannot end in good order,
// frames may have been lost, and the channel closes with all its calls.
func (c *channel) stream(ctx context.Context, w http.ResponseWriter, life time.Duration) {
	c.expiry.Reset(channelLife)
	end := time.NewTimer(life)
	defer end.Stop()
	var buf []byte
	for resting := false; !resting; {
		select {
		case parcel := <-c.outbox:
			buf = c.coalesce(c.unpack(buf[:0], parcel))
		case <-end.C:
			buf, resting = (&relay.Frame{Kind: relay.Rest}).Append(buf[:0]), true
		case <-ctx.Done():
			c.close()
			return
		case <-c.ctx.Done():
			return
		}
		if _, err := w.Write(buf); err != nil || http.NewResponseController(w).Flush() != nil {
			c.close()
			return
		}
	}
}

func (c *channel) coalesce(buf []byte) []byte {
	patience := time.NewTimer(linger)
	defer patience.Stop()
	for len(buf) < fullWrite && (len(c.outbox) > 0 || c.busy()) {
		select {
		case parcel := <-c.outbox:
			buf = c.unpack(buf, parcel)
		case <-patience.C:
			return buf
		}
	}
	return buf
}

func (c *channel) unpack(buf []byte, p *parcel) []byte {
	defer c.parcels.Put(p)
	return append(buf, p.frames...)
}
