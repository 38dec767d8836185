// Package coding undoes HTTP's content codings, as browsers do.
package coding

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// Every layer costs a decoder's memory, and no real server uses more than two.
const maxLayers = 4

// Layers lists the codings in some header values, in the order to undo them.
func Layers(values []string) ([]string, error) {
	layers := strings.FieldsFunc(strings.ToLower(strings.Join(values, ",")), func(r rune) bool { return r == ',' || r == ' ' })
	if len(layers) > maxLayers {
		return nil, errors.New("too many content encodings")
	}
	slices.Reverse(layers)
	return layers, nil
}

// Brotli opens a Brotli stream. The caller brings it, because its library imports net/http.
type Brotli func(io.Reader) io.Reader

// Decode undoes one coding. It passes over one that it does not know: some
// servers put a charset there. Close the result if it is an io.Closer.
func Decode(coding string, r *bufio.Reader, brotli Brotli) (io.Reader, error) {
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
		return brotli(r), nil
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
