package sites

import (
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A Manual is one of Debian's documentation packages. `tests/install.sh manuals` installs them.
type Manual struct{ Name, Dir string }

// Manuals returns the real sites that the benchmarks crawl.
func Manuals() []Manual {
	return []Manual{
		{"PostgreSQL", "/usr/share/doc/postgresql-doc-15/html"},
		{"Python", "/usr/share/doc/python3.11/html"},
		{"SQLite", "/usr/share/doc/sqlite3"},
	}
}

// File returns the file behind a URL's path.
func (m Manual) File(urlPath string) string {
	if strings.HasSuffix(urlPath, "/") {
		urlPath += "index.html"
	}
	return filepath.Join(m.Dir, path.Clean(urlPath))
}

// ServeHTTP serves the files as they are. Unlike http.FileServer it does not redirect index.html.
func (m Manual) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	file, err := os.Open(m.File(r.URL.Path))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.IsDir() {
		http.NotFound(w, r)
	} else {
		http.ServeContent(w, r, info.Name(), info.ModTime(), file)
	}
}
