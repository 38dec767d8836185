package warc

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"

	"spinneret/core/coding"
	"spinneret/core/fetch"
)

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
	// maxLine and maxFields bound the memory that a header can take.
	maxLine   = 256 << 10
	maxFields = 2000
)

// A Reader reads the records of a WARC of any version, plain or gzipped.
type Reader struct {
	in      *bufio.Reader
	block   *bufio.Reader
	left    int // Bytes of the current block that are still in in.
	records int
	brotli  coding.Brotli
	err     error // The file's own fault, as opposed to that of a response inside it.
}

// A Record is one record. Its block can be read until the next record is.
type Record struct {
	Fields fetch.Header
	Block  *bufio.Reader
	reader *Reader
}

// NewReader looks at how a file starts, and refuses one that is something else.
func NewReader(file io.Reader, brotli coding.Brotli) (*Reader, error) {
	r := &Reader{in: bufio.NewReaderSize(file, maxLine), brotli: brotli}
	r.block = bufio.NewReaderSize(blockReader{r}, maxLine)
	if startsWith(r.in, gzipMagic) {
		unzipped, err := gzip.NewReader(r.in)
		if err != nil {
			return nil, r.fail(err)
		}
		r.in = bufio.NewReaderSize(unzipped, maxLine)
	}
	start, err := r.in.Peek(16)
	switch text := string(start); {
	case strings.HasPrefix(strings.TrimLeft(text, "\r\n"), "WARC/"):
		return r, nil
	case err != nil && !errors.Is(err, io.EOF):
		return nil, r.fail(err)
	case text == "":
		return nil, errors.New("the file is empty")
	case strings.HasPrefix(text, "PK"):
		return nil, errors.New("the file is a ZIP, not a WARC; if it is a WACZ, unzip it and import the WARC in its archive folder")
	case strings.HasPrefix(text, zstdMagic), strings.HasPrefix(text, "\x5d\x2a\x4d\x18"):
		return nil, errors.New("the file is compressed with Zstandard; decompress it first")
	}
	return nil, errors.New(`the file is not a WARC: it does not start with "WARC/"`)
}

func startsWith(in *bufio.Reader, prefix string) bool {
	start, _ := in.Peek(len(prefix))
	return string(start) == prefix
}

// Err returns what is wrong with the file, as far as it has been read.
func (r *Reader) Err() error { return r.err }

// fail notes the first fault of the file, in words that say where it is.
func (r *Reader) fail(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch at := max(r.records, 1); {
	case r.err != nil:
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		r.err = fmt.Errorf("the file is cut short, at record %d", at)
	case corrupt || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader):
		r.err = fmt.Errorf("the file is damaged, at record %d: %w", at, err)
	default:
		r.err = fmt.Errorf("record %d: %w", at, err)
	}
	return r.err
}

// Next returns the next record, or io.EOF after the last.
func (r *Reader) Next() (*Record, error) {
	if _, err := io.Copy(io.Discard, r.block); err != nil || r.err != nil {
		return nil, r.fail(err)
	}
	version, err := "", error(nil)
	for version == "" && err == nil {
		version, err = readLine(r.in)
	}
	switch {
	case version == "" && errors.Is(err, io.EOF):
		return nil, io.EOF
	case err != nil && !errors.Is(err, errLongHeader):
		return nil, r.fail(err)
	case !strings.HasPrefix(version, "WARC/"):
		return nil, r.fail(errors.New("no record follows where its Content-Length says that it ends"))
	}
	r.records++
	fields, err := readFields(r.in)
	if err != nil {
		return nil, r.fail(err)
	}
	if r.left, err = strconv.Atoi(fields.Get("content-length")); err != nil || r.left < 0 {
		return nil, r.fail(errors.New("its Content-Length is missing or not a number"))
	}
	r.block.Reset(blockReader{r})
	return &Record{fields, r.block, r}, nil
}

// Type returns the record's type, such as "response".
func (rec *Record) Type() string { return strings.ToLower(rec.Fields.Get("warc-type")) }

// Target returns the URI that the record is about. WARC 1.0 may put it in angle brackets.
func (rec *Record) Target() string {
	return strings.TrimSuffix(strings.TrimPrefix(rec.Fields.Get("warc-target-uri"), "<"), ">")
}

type blockReader struct{ *Reader }

func (b blockReader) Read(p []byte) (int, error) {
	if b.left == 0 {
		return 0, io.EOF
	}
	n, err := b.in.Read(p[:min(len(p), b.left)])
	if b.left -= n; err != nil && (b.left > 0 || err != io.EOF) {
		return n, b.fail(err)
	}
	return n, nil
}

var errLongHeader = errors.New("a header is too long")

func readLine(in *bufio.Reader) (string, error) {
	line, err := in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		err = errLongHeader
	}
	return strings.TrimRight(string(line), "\r\n"), err
}

// readFields reads a header, of WARC or of HTTP, up to its empty line.
func readFields(in *bufio.Reader) (fields fetch.Header, _ error) {
	for size, lines := 0, 0; size <= 4*maxLine && lines <= maxFields; lines++ {
		line, err := readLine(in)
		if line == "" || err != nil {
			return fields, err
		}
		size += len(line)
		if folded := line[0] == ' ' || line[0] == '\t'; folded && len(fields) > 0 {
			fields[len(fields)-1] = strings.TrimSpace(fields[len(fields)-1] + " " + strings.TrimSpace(line))
		} else if name, value, ok := strings.Cut(line, ":"); ok {
			fields.Add(strings.TrimSpace(name), strings.TrimSpace(value))
		}
	}
	return nil, errLongHeader
}
