package relay

import (
	"bytes"
	"reflect"
	"testing"
	"testing/iotest"

	"spinneret/core/fetch"
)

var (
	sampleMessage = &Message{Verb: Send, Channel: "c", Batches: 300, Cancels: []int{1, 70000}, Calls: []Call{
		{7, &fetch.Request{
			Session: "s", URL: "http://a/", Head: true, Header: fetch.Header{"a", "b"},
			ETag: `"e"`, LastModified: "then", Private: true, MaxBody: 64 << 20, Prefix: true,
		}},
		{8, &fetch.Request{URL: "http://b/"}},
	}}
	sampleFrames = []Frame{
		{Kind: Head, ID: 1, Status: 200, Header: fetch.Header{"a", "\xff"}, SetCookie: true, Size: 5},
		{Kind: Fail, ID: 2, Fault: fetch.TLS, Detail: "bad"},
		{Kind: Data, ID: 1, Data: []byte("hello")},
		{Kind: End, ID: 1, Oversize: true},
		{Kind: Rest},
	}
)

func streamOf(frames ...Frame) (stream []byte) {
	for _, f := range frames {
		stream = f.Append(stream)
	}
	return stream
}

func TestMessageSurvivesWholeAndIsRefusedInPart(t *testing.T) {
	data := sampleMessage.Encode()
	if got, err := DecodeMessage(data); err != nil || !reflect.DeepEqual(got, sampleMessage) {
		t.Fatalf("got %+v, %v", got, err)
	}
	for n := range data {
		if _, err := DecodeMessage(data[:n]); err == nil {
			t.Errorf("the first %d bytes passed for a message", n)
		}
	}
}

func TestFramesSurviveAnyChunking(t *testing.T) {
	frames := NewFrameReader(iotest.OneByteReader(bytes.NewReader(streamOf(sampleFrames...))))
	for _, want := range sampleFrames {
		if got, err := frames.Next(); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
	}
}

func FuzzMessage(f *testing.F) {
	f.Add(sampleMessage.Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := DecodeMessage(data)
		if err != nil {
			return
		}
		if again, err := DecodeMessage(m.Encode()); err != nil || !reflect.DeepEqual(again, m) {
			t.Fatalf("%+v came back as %+v, %v", m, again, err)
		}
	})
}

func FuzzFrames(f *testing.F) {
	f.Add(streamOf(sampleFrames...))
	f.Add([]byte("<!doctype html>"))
	frames, echo := NewFrameReader(nil), NewFrameReader(nil)
	f.Fuzz(func(t *testing.T, data []byte) {
		frames.Reset(bytes.NewReader(data))
		for frame, err := frames.Next(); err == nil; frame, err = frames.Next() {
			echo.Reset(bytes.NewReader(streamOf(frame)))
			if again, err := echo.Next(); err != nil || !reflect.DeepEqual(again, frame) {
				t.Fatalf("%+v came back as %+v, %v", frame, again, err)
			}
			_ = (&call{request: &fetch.Request{}}).absorb(&frame) // No frame may panic.
		}
	})
}
