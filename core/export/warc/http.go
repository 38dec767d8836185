package warc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"spinneret/core/coding"
	"spinneret/core/fetch"
)

// ErrPartial reports a payload of which the archive has only part, or none.
var ErrPartial = errors.New("the archive does not hold all of it")

// Head reads the status and headers with which a record's block starts.
func (rec *Record) Head() (status int, header fetch.Header, _ error) {
	for status < 200 && startsWith(rec.Block, "HTTP/") { // Interim responses may come first.
		line, _ := readLine(rec.Block)
		code := append(strings.Fields(line), "")[1]
		var err error
		if status, err = strconv.Atoi(code); err != nil || len(code) != 3 {
			return 0, nil, fmt.Errorf("%.40q is not a status line", line)
		}
		if header, err = readFields(rec.Block); err != nil && !errors.Is(err, io.EOF) {
			return 0, nil, err
		}
	}
	if status <= 0 {
		return 0, nil, errors.New("the record holds no HTTP response")
	}
	return status, header, nil
}

// Payload returns the rest of the block, decoded as its header says. Some tools
// store a payload decoded under its old header, so a coding that is plainly not
// there is passed over.
func (rec *Record) Payload(header fetch.Header) (io.Reader, error) {
	if rec.Fields.Get("warc-truncated") != "" || rec.Fields.Get("warc-segment-number") != "" {
		return nil, ErrPartial
	}
	payload, transfer := rec.Block, header.Values("transfer-encoding")
	if len(transfer) == 0 && header.Length() > rec.Block.Buffered()+rec.reader.left {
		return nil, ErrPartial
	}
	layers, err := coding.Layers(append(header.Values("content-encoding"), transfer...))
	if err != nil {
		return nil, err
	}
	for _, layer := range layers {
		decoded, err := rec.reader.decode(layer, payload)
		if err != nil {
			return nil, err
		}
		payload = bufio.NewReader(decoded)
	}
	return payload, nil
}

func (r *Reader) decode(layer string, in *bufio.Reader) (io.Reader, error) {
	start, _ := in.Peek(512)
	there := !isText(start) // For the codings that have no magic number.
	switch layer {
	case "chunked":
		if line, _, ok := strings.Cut(string(start), "\n"); ok && chunkSize(line) >= 0 {
			return &chunked{in: in}, nil
		}
	case "gzip", "x-gzip":
		there = startsWith(in, gzipMagic)
	case "zstd":
		there = startsWith(in, zstdMagic)
	}
	if !there {
		return in, nil
	}
	return coding.Decode(layer, in, r.brotli)
}

// isText tells decoded markup from compressed bytes, which are soon not UTF-8 or hold a control character.
func isText(start []byte) bool {
	const cut = 3 // Bytes of a last character whose end is not in start.
	isControl := func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }
	return !bytes.ContainsFunc(start, isControl) && len(bytes.ToValidUTF8(start, nil)) >= len(start)-cut
}

// chunked reads HTTP's chunked coding, which the standard library keeps inside net/http.
type chunked struct {
	in   *bufio.Reader
	left int
	done bool
}

func (c *chunked) Read(p []byte) (int, error) {
	for c.left == 0 && !c.done {
		line, err := readLine(c.in)
		if line == "" && err == nil { // The end of the chunk before.
			continue
		}
		size := chunkSize(line)
		if size < 0 {
			return 0, ErrPartial
		}
		c.left, c.done = size, size == 0
	}
	if c.done {
		return 0, io.EOF
	}
	n, err := c.in.Read(p[:min(len(p), c.left)])
	if c.left -= n; err == io.EOF {
		err = ErrPartial
	}
	return n, err
}

// chunkSize reads the line that starts a chunk, or returns -1.
func chunkSize(line string) int {
	digits, _, _ := strings.Cut(line, ";")
	size, err := strconv.ParseUint(strings.TrimSpace(digits), 16, 40)
	if err != nil {
		return -1
	}
	return int(size)
}
