package relay

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"runtime"
	"strconv"
	"time"

	"spinneret/core/fetch"
)

const (
	maxBatch = 256
	// A live relay confirms a batch at once, and ends each stream within seconds.
	// One that is silent for this long has hung, and the URLs are not to blame.
	maxSilence = 15 * time.Second
)

var errSilent = errors.New("it has stopped responding")

// A channel carries one spell of activity. It has two goroutines, one to send
// and one to listen, which end when it closes.
type channel struct {
	client *Client
	name   string
	stop   context.CancelCauseFunc
	wake   chan struct{} // Tells the sender that there may be work.

	pending map[int]*call
	lastID  int
	takenID int // Calls up to this one have been put in a batch, or skipped.
	cancels []int
	batches int // How many the relay has confirmed.
}

func open(client *Client) *channel {
	ctx, stop := context.WithCancelCause(context.Background())
	// The name keeps tabs apart and is no secret: the relay's guard is the origin.
	name := strconv.FormatUint(rand.Uint64(), 36)
	c := &channel{client: client, name: name, stop: stop, wake: make(chan struct{}, 1), pending: map[int]*call{}}
	for _, loop := range []func(context.Context) error{c.send, c.listen} {
		go func() {
			err := loop(ctx)
			if ctx.Err() != nil {
				err = context.Cause(ctx)
			}
			client.mu.Lock()
			defer client.mu.Unlock()
			c.close(err)
		}()
	}
	return c
}

// add, abandon and close need the client's lock.

func (c *channel) add(call *call) (id int) {
	c.lastID++
	c.pending[c.lastID] = call
	c.nudge()
	return c.lastID
}

func (c *channel) abandon(id int) {
	if call := c.pending[id]; call != nil && call.sent {
		c.cancels = append(c.cancels, id)
		c.nudge()
	}
	delete(c.pending, id)
}

func (c *channel) close(cause error) {
	c.stop(cause)
	if c.client.channel == c {
		c.client.channel = nil
	}
	for id, call := range c.pending {
		delete(c.pending, id)
		call.done <- &fetch.Failure{Fault: fetch.RelayDown, Detail: "the relay did not answer: " + cause.Error()}
	}
}

func (c *channel) nudge() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// send posts one batch at a time. Whatever arrives meanwhile makes the next, so
// batches grow with the load and no request waits for a timer.
func (c *channel) send(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-c.wake:
		}
		c.gather()
		batch := c.takeBatch()
		if batch == nil {
			continue
		}
		watchdog := c.watch()
		answer, err := c.client.post(ctx, batch)
		watchdog.Stop()
		if err != nil {
			return err
		}
		answer.Close()
		c.client.mu.Lock()
		c.batches++
		c.client.mu.Unlock()
	}
}

// gather lets the goroutines that are ready to run add their requests first.
// Without it the first of a burst would travel alone.
func (c *channel) gather() {
	for range maxBatch {
		runtime.Gosched()
		select {
		case <-c.wake:
		default:
			return
		}
	}
}

// takeBatch returns nil if there is nothing to say.
func (c *channel) takeBatch() []byte {
	c.client.mu.Lock()
	defer c.client.mu.Unlock()
	m := Message{Verb: Send, Channel: c.name, Batches: c.batches, Cancels: c.cancels}
	c.cancels = nil
	for c.takenID < c.lastID && len(m.Calls) < maxBatch {
		c.takenID++
		if call := c.pending[c.takenID]; call != nil {
			call.sent = true
			m.Calls = append(m.Calls, Call{c.takenID, call.request})
		}
	}
	if c.takenID < c.lastID {
		c.nudge()
	}
	if len(m.Calls)+len(m.Cancels) == 0 {
		return nil
	}
	return m.Encode()
}

func (c *channel) watch() *time.Timer {
	return time.AfterFunc(maxSilence, func() { c.stop(errSilent) })
}

// listen reads one stream after another, until a whole one passes with no call
// in progress.
func (c *channel) listen(ctx context.Context) error {
	frames := NewFrameReader(nil)
	for wasBusy := true; ; {
		c.client.mu.Lock()
		m := Message{Verb: Listen, Channel: c.name, Batches: c.batches}
		busy := len(c.pending) > 0
		if !busy && !wasBusy {
			c.close(context.Canceled)
			c.client.mu.Unlock()
			return nil
		}
		c.client.mu.Unlock()
		count, err := c.readStream(ctx, &m, frames)
		if err != nil {
			return err
		}
		wasBusy = busy || count > 0
	}
}

func (c *channel) readStream(ctx context.Context, m *Message, frames FrameReader) (count int, err error) {
	watchdog := c.watch()
	defer watchdog.Stop()
	stream, err := c.client.post(ctx, m.Encode())
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	frames.Reset(stream)
	for ; ; count++ {
		frame, err := frames.Next()
		if err != nil {
			return count, err
		}
		if frame.Kind == Rest {
			// Closing before the end would cost the connection.
			_, err := io.Copy(io.Discard, stream)
			return count, err
		}
		c.deliver(&frame)
	}
}

func (c *channel) deliver(f *Frame) {
	c.client.mu.Lock()
	defer c.client.mu.Unlock()
	call := c.pending[f.ID]
	if call == nil {
		return // Abandoned.
	}
	err := call.absorb(f)
	switch {
	case f.Kind == End || f.Kind == Fail:
		delete(c.pending, f.ID)
	case err != nil:
		c.abandon(f.ID)
	default:
		return
	}
	call.done <- err
}
