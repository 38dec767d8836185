package upstream

import (
	"bufio"
	"errors"
	"io"
	"net/http"

	"github.com/andybalholm/brotli"

	"spinneret/core/coding"
	"spinneret/core/fetch"
)

// A body undoes a response's Content-Encoding as it is read.
type body struct {
	raw     recorder
	codings []string
	decoded io.Reader // Set by the first Read: a decoder blocks on its header.
	closers []io.Closer
}

// A recorder remembers the network's error, to tell it from a decoder's.
type recorder struct {
	io.Reader
	err error
}

func (r *recorder) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && err != io.EOF {
		r.err = err
	}
	return n, err
}

func newBody(res *http.Response) *body {
	return &body{raw: recorder{Reader: res.Body}, codings: res.Header["Content-Encoding"], closers: []io.Closer{res.Body}}
}

func (b *body) Read(p []byte) (n int, err error) {
	if b.decoded == nil {
		err = b.open()
	}
	if err == nil {
		n, err = b.decoded.Read(p)
	}
	switch {
	case err == nil:
		return n, nil
	case b.raw.err != nil:
		return n, failureOf(b.raw.err)
	case errors.Is(err, io.EOF):
		return n, io.EOF
	case errors.Is(err, io.ErrUnexpectedEOF):
		return n, &fetch.Failure{Fault: fetch.Cut, Detail: "the compressed body ends too soon"}
	}
	return n, &fetch.Failure{Fault: fetch.Garbled, Detail: "the body does not decode: " + err.Error()}
}

func (b *body) open() error {
	layers, err := coding.Layers(b.codings)
	if err != nil {
		return err
	}
	var r io.Reader = &b.raw
	for _, layer := range layers {
		if r, err = coding.Decode(layer, bufio.NewReader(r), openBrotli); err != nil {
			return err
		}
		if closer, ok := r.(io.Closer); ok {
			b.closers = append(b.closers, closer)
		}
	}
	b.decoded = r
	return nil
}

func (b *body) Close() error {
	for _, closer := range b.closers {
		closer.Close()
	}
	return nil
}

func openBrotli(r io.Reader) io.Reader { return brotli.NewReader(r) }
