// Package relay is the protocol between a tab and the relay, and the tab's end
// of it.
//
// A browser fetch costs about 2 ms and a host gets six connections, so many
// URLs share few fetches. The tab opens a channel with a random name. It posts
// requests and cancels in batches, and keeps one more post open, whose streamed
// answer interleaves the frames of all responses. The relay ends that stream
// every second or two, so that other tabs get a turn at the six connections.
package relay

import (
	"spinneret/core/fetch"
	"spinneret/core/wire"
)

// How a message travels: by POST to Path, beside the site's index.html, with
// Header set to Version. No other origin can set a header without a preflight.
const (
	Path    = "relay"
	Header  = "Spinneret-Relay"
	Version = "1"
)

// Greeting answers Hello. No static host says this by accident.
const Greeting = "spinneret relay " + Version

// A Verb is what a message asks for.
type Verb uint8

// The verbs.
const (
	Hello  Verb = iota + 1 // Is there a relay? The answer is Greeting.
	Send                   // Start Calls and stop Cancels. The answer is empty.
	Listen                 // The answer is frames, of which the last is Rest.
)

// A Message is the body of one post.
type Message struct {
	Verb    Verb
	Channel string
	// Batches counts the Sends that the relay has confirmed on this channel. A
	// relay that knows of fewer has lost requests, and refuses the message.
	Batches int
	Calls   []Call
	Cancels []int
}

// A Call is a request with the number that its frames will carry.
type Call struct {
	ID      int
	Request *fetch.Request
}

// Encode returns the message's bytes.
func (m *Message) Encode() []byte {
	w := wire.Writer{Buf: make([]byte, 0, 64+160*len(m.Calls))}
	w.Int(int(m.Verb))
	w.Text(m.Channel)
	w.Int(m.Batches)
	w.Int(len(m.Calls))
	for _, call := range m.Calls {
		req := call.Request
		w.Int(call.ID)
		w.Text(req.Session)
		w.Text(req.URL)
		w.Bool(req.Head)
		w.Texts(req.Header)
		w.Text(req.ETag)
		w.Text(req.LastModified)
		w.Bool(req.Private)
		w.Int(req.MaxBody)
		w.Bool(req.Prefix)
	}
	w.Int(len(m.Cancels))
	for _, id := range m.Cancels {
		w.Int(id)
	}
	return w.Buf
}

// DecodeMessage reads what Encode wrote.
func DecodeMessage(data []byte) (*Message, error) {
	r := wire.NewReader(data)
	m := &Message{Verb: Verb(r.Int()), Channel: r.Text(), Batches: r.Int()}
	for n := r.Count(); n > 0 && r.Err() == nil; n-- {
		call := Call{r.Int(), &fetch.Request{
			Session: r.Text(), URL: r.Text(), Head: r.Bool(), Header: readHeader(r),
			ETag: r.Text(), LastModified: r.Text(), Private: r.Bool(), MaxBody: readSize(r), Prefix: r.Bool(),
		}}
		m.Calls = append(m.Calls, call)
	}
	for range r.Count() {
		m.Cancels = append(m.Cancels, r.Int())
	}
	if r.More() || m.Verb < Hello || m.Verb > Listen {
		r.Fail()
	}
	return m, r.Err()
}

func readHeader(r *wire.Reader) fetch.Header {
	header := r.Texts()
	if len(header)%2 != 0 {
		r.Fail()
	}
	return header
}

func readSize(r *wire.Reader) int {
	size := r.Int()
	if size < 0 {
		r.Fail()
	}
	return size
}
