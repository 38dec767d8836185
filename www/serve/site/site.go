// Package site serves files that never change while it runs, compressed and
// with validators.
package site

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/gzip"
)

// The system's own table is no use: on Windows it may call a script plain text.
var types = map[string]string{
	".css":  "text/css; charset=utf-8",
	".csv":  "text/csv; charset=utf-8",
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".json": "application/json",
	".png":  "image/png",
	".svg":  "image/svg+xml",
	".ts":   "text/plain; charset=utf-8",
	".txt":  "text/plain; charset=utf-8",
	".wasm": "application/wasm",
	".xml":  "application/xml",
}

// A Site is an http.Handler. A folder's URL serves its index.html.
type Site struct{ files map[string]*file }

// A file does each piece of work once, when it is first needed.
type file struct {
	contentType    string
	plain, gzipped func() []byte
	hash           func() uint64
}

// New serves the files of an embedded or otherwise unchanging file system.
func New(files fs.FS) (*Site, error) {
	s := &Site{files: map[string]*file{}}
	return s, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			s.files["/"+name] = newFile(files, name)
		}
		return err
	})
}

func newFile(files fs.FS, name string) *file {
	f := &file{contentType: types[path.Ext(name)]}
	if f.contentType == "" {
		f.contentType = "application/octet-stream"
	}
	f.plain = sync.OnceValue(func() []byte {
		data, _ := fs.ReadFile(files, name) // It was listed, and it is in memory.
		return data
	})
	f.hash = sync.OnceValue(func() uint64 { return xxhash.Sum64(f.plain()) })
	f.gzipped = sync.OnceValue(func() []byte {
		var out bytes.Buffer
		z, _ := gzip.NewWriterLevel(&out, 7) // Within 2% of the standard library, in under half the time.
		_, _ = z.Write(f.plain())            // A buffer cannot fail.
		z.Close()
		return out.Bytes()
	})
	return f
}

// Has reports whether there is a file at a URL path.
func (s *Site) Has(name string) bool { return s.files[name] != nil }

// Warm compresses a file ahead of its first request. It blocks.
func (s *Site) Warm(name string) {
	if f := s.files[name]; f != nil {
		f.gzipped()
	}
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "405 method not allowed", http.StatusMethodNotAllowed)
		return
	}
	name := r.URL.Path
	if strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	switch {
	case s.Has(name):
		s.files[name].serve(w, r)
	case s.Has(name + "/index.html"):
		folder := url.URL{Path: name + "/", RawQuery: r.URL.RawQuery}
		http.Redirect(w, r, folder.String(), http.StatusMovedPermanently)
	default:
		http.NotFound(w, r)
	}
}

func (f *file) serve(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	content, variant := f.plain, ""
	if f.contentType != "image/png" && acceptsGzip(r) && r.Header.Get("Range") == "" {
		content, variant = f.gzipped, "-gzip"
		header.Set("Content-Encoding", "gzip")
		header.Set("Content-Length", strconv.Itoa(len(content()))) // ServeContent sets none for encoded content.
	}
	header.Set("Content-Type", f.contentType)
	header.Set("ETag", fmt.Sprintf(`"%x%s"`, f.hash(), variant))
	header.Set("Cache-Control", "no-cache") // Names stay the same from one version to the next.
	header.Set("Vary", "Accept-Encoding")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content()))
}

func acceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if coding, weight, _ := strings.Cut(strings.ReplaceAll(offer, " ", ""), ";q="); coding == "gzip" {
			return weight == "" || strings.Trim(weight, "0.") != ""
		}
	}
	return false
}
