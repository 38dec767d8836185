package fetch

import (
	"errors"
	"io"
	"strconv"
)

// Length returns the length of the decoded body if the headers give it, or else 0.
func (h Header) Length() int {
	n, err := strconv.Atoi(h.Get("content-length"))
	if err != nil || n < 0 || h.Get("content-encoding") != "" {
		return 0
	}
	return n
}

// Expect returns how many bytes CopyBody will copy of a body of that length.
func (r *Request) Expect(length int) int {
	if r.Head || (length > r.MaxBody && !r.Prefix) {
		return 0
	}
	return min(length, r.MaxBody)
}

// CopyBody copies, through buf, as much of a decoded body as r asks for. length
// is what the headers declare, or 0. If the body is oversize and r wants no
// prefix, the caller drops what was copied.
func (r *Request) CopyBody(to io.Writer, body io.Reader, length int, buf []byte) (oversize bool, err error) {
	if r.Head {
		return false, nil
	}
	if r.MaxBody == 0 || (length > r.MaxBody && !r.Prefix) {
		return length > r.MaxBody, nil
	}
	copied, err := io.CopyBuffer(to, io.LimitReader(body, int64(r.MaxBody)), buf)
	if err != nil || copied < int64(r.MaxBody) {
		return false, err
	}
	if _, err = io.ReadFull(body, buf[:1]); errors.Is(err, io.EOF) {
		return false, nil
	}
	return err == nil, err
}
