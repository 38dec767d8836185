package upstream

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"spinneret/core/fetch"
)

// Every layer costs a decoder's memory, and no real server uses more than two.
const maxCodings = 4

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
	codings := strings.FieldsFunc(strings.ToLower(strings.Join(res.Header["Content-Encoding"], ",")),
		func(r rune) bool { return r == ',' || r == ' ' })
	return &body{raw: recorder{Reader: res.Body}, codings: codings, closers: []io.Closer{res.Body}}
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
	if len(b.codings) > maxCodings {
		return errors.New("too many content encodings")
	}
	var r io.Reader = &b.raw
	for _, coding := range slices.Backward(b.codings) {
		var err error
		if r, err = decoder(coding, bufio.NewReader(r)); err != nil {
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

// decoder passes over a coding that it does not know, as browsers do: some
// servers put a charset there.
func decoder(coding string, r *bufio.Reader) (io.Reader, error) {
	start, _ := r.Peek(2)
	if len(start) == 0 {
		return r, nil
	}
	switch coding {
	case "gzip", "x-gzip":
		z, err := gzip.NewReader(r)
		return paddedGzip{z, r}, err
	case "deflate": // The standard means zlib, and some servers send it bare.
		if len(start) == 2 && start[0]&0x0f == 8 && (int(start[0])<<8|int(start[1]))%31 == 0 {
			return zlib.NewReader(r)
		}
		return flate.NewReader(r), nil
	case "br":
		return brotli.NewReader(r), nil
	case "zstd":
		z, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8<<20)) // RFC 9659.
		if err != nil {
			return nil, err
		}
		return z.IOReadCloser(), nil
	}
	return r, nil
}

// paddedGzip ignores whatever follows the last member, as browsers do.
type paddedGzip struct {
	member *gzip.Reader
	source *bufio.Reader
}

func (g paddedGzip) Read(p []byte) (int, error) {
	g.member.Multistream(false)
	n, err := g.member.Read(p)
	if errors.Is(err, io.EOF) {
		if magic, _ := g.source.Peek(2); string(magic) == "\x1f\x8b" {
			err = g.member.Reset(g.source)
		}
	}
	return n, err
}
