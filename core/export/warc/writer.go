// Package warc reads and writes the WARC format (ISO 28500), and the HTTP
// responses that its records hold. It knows nothing of crawls.
package warc

import (
	"bytes"
	"crypto/rand"
	"crypto/sha1"
	"encoding/base32"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
)

// A Writer writes WARC 1.1, with each record a gzip member of its own.
type Writer struct {
	out          io.Writer
	packs, store *gzip.Writer
	head         bytes.Buffer
	infoID       string
}

// NewWriter returns a writer that deflates at the given level.
func NewWriter(out io.Writer, level int) *Writer {
	packs, _ := gzip.NewWriterLevel(nil, level) // It fails only on an unknown level.
	store, _ := gzip.NewWriterLevel(nil, gzip.NoCompression)
	return &Writer{out: out, packs: packs, store: store}
}

// Info writes the warcinfo record that describes those after it. Fields are names and values in turn.
func (w *Writer) Info(date time.Time, fields ...string) error {
	var block bytes.Buffer
	writeFields(&block, fields...)
	id := w.begin("warcinfo", date, "Content-Type", "application/warc-fields")
	w.infoID = id
	return w.finish(w.packs, block.Bytes(), nil)
}

// Metadata writes a metadata record.
func (w *Writer) Metadata(date time.Time, uri, contentType string, block []byte) error {
	w.begin("metadata", date, "WARC-Target-URI", uri, "Content-Type", contentType)
	return w.finish(w.packs, block, nil)
}

// A Payload is a decoded body, which need not be in memory. WriteTo is called twice.
type Payload interface {
	io.WriterTo
	Len() int
}

// A Capture is one HTTP response to archive.
type Capture struct {
	URL     string
	Date    time.Time
	Status  int
	Header  []string // Names and values in turn, as they were sent.
	Payload Payload  // Nil if the body was not kept.
	Packed  bool     // The payload would not deflate.
}

// Response writes a response record. Its payload is decoded, so the headers that
// told how it was sent give way to its true length.
func (w *Writer) Response(c Capture) error {
	var http bytes.Buffer
	fmt.Fprintf(&http, "HTTP/1.1 %03d %s\r\n", c.Status, reasons[c.Status])
	for i := 0; i+1 < len(c.Header); i += 2 {
		switch strings.ToLower(c.Header[i]) {
		case "content-encoding", "transfer-encoding", "content-length":
		default:
			writeFields(&http, c.Header[i], c.Header[i+1])
		}
	}
	w.begin("response", c.Date, "WARC-Target-URI", c.URL, "Content-Type", "application/http; msgtype=response")
	digest, size := sha1.New(), 0
	if c.Payload == nil {
		writeFields(&w.head, "WARC-Truncated", "unspecified")
	} else if _, err := c.Payload.WriteTo(digest); err != nil {
		return err
	} else {
		size = c.Payload.Len()
	}
	// SHA-1 in base 32 is what the indexes of replay tools hold.
	writeFields(&w.head, "WARC-Payload-Digest", "sha1:"+base32.StdEncoding.EncodeToString(digest.Sum(nil)))
	fmt.Fprintf(&http, "content-length: %d\r\n\r\n", size)
	if c.Packed {
		return w.finish(w.store, http.Bytes(), c.Payload)
	}
	return w.finish(w.packs, http.Bytes(), c.Payload)
}

// begin starts a record's header, and returns its id.
func (w *Writer) begin(kind string, date time.Time, fields ...string) string {
	id := newID()
	w.head.Reset()
	w.head.WriteString("WARC/1.1\r\n")
	writeFields(&w.head, "WARC-Type", kind, "WARC-Record-ID", id, "WARC-Date", date.UTC().Format("2006-01-02T15:04:05.000Z"))
	if w.infoID != "" {
		writeFields(&w.head, "WARC-Warcinfo-ID", w.infoID)
	}
	writeFields(&w.head, fields...)
	return id
}

// finish writes the record, whose block is start and then any rest.
func (w *Writer) finish(member *gzip.Writer, start []byte, rest Payload) error {
	size := len(start)
	if rest != nil {
		size += rest.Len()
	}
	fmt.Fprintf(&w.head, "Content-Length: %d\r\n\r\n%s", size, start)
	member.Reset(w.out)
	_, _ = member.Write(w.head.Bytes()) // Close reports a failed write.
	if rest != nil {
		if _, err := rest.WriteTo(member); err != nil {
			return err
		}
	}
	_, _ = io.WriteString(member, "\r\n\r\n")
	return member.Close()
}

var oneLine = strings.NewReplacer("\r", " ", "\n", " ")

func writeFields(out *bytes.Buffer, fields ...string) {
	for i := 0; i+1 < len(fields); i += 2 {
		out.WriteString(oneLine.Replace(fields[i]))
		out.WriteString(": ")
		out.WriteString(oneLine.Replace(fields[i+1]))
		out.WriteString("\r\n")
	}
}

// newID returns a random UUID as a URN.
func newID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // It never fails.
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("<urn:uuid:%x-%x-%x-%x-%x>", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// reasons are the phrases of the common statuses. HTTP lets the others go without.
var reasons = map[int]string{
	200: "OK", 204: "No Content", 301: "Moved Permanently", 302: "Found", 303: "See Other", 307: "Temporary Redirect",
	308: "Permanent Redirect", 400: "Bad Request", 401: "Unauthorized", 403: "Forbidden", 404: "Not Found", 410: "Gone",
	429: "Too Many Requests", 500: "Internal Server Error", 502: "Bad Gateway", 503: "Service Unavailable",
}
