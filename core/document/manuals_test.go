package document

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// The manuals are Debian's postgresql-doc-15, python3.11-doc and sqlite3-doc.
var manuals = []struct{ name, dir string }{
	{"postgresql", "/usr/share/doc/postgresql-doc-15/html"},
	{"python", "/usr/share/doc/python3.11/html"},
	{"sqlite", "/usr/share/doc/sqlite3"},
}

func loadManual(b *testing.B, dir string) (pages []Input, size int64) {
	b.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".html") {
			return err
		}
		body, err := os.ReadFile(filepath.Join(dir, path))
		pages = append(pages, Input{URL: "http://127.0.0.1:8000/" + path, ContentType: "text/html", Body: body})
		size += int64(len(body))
		return err
	})
	if err != nil {
		b.Fatalf("the manual in %s is not installed: %v", dir, err)
	}
	return pages, size
}

// BenchmarkManuals reads a whole manual each time round.
func BenchmarkManuals(b *testing.B) {
	for _, manual := range manuals {
		b.Run(manual.name, func(b *testing.B) {
			pages, size := loadManual(b, manual.dir)
			b.SetBytes(size)
			b.ReportAllocs()
			for b.Loop() {
				reader := NewReader()
				for _, page := range pages {
					if _, err := reader.Read(page); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

// BenchmarkSkimChangesNothing fails if any page of a manual reads differently without the skim.
func BenchmarkSkimChangesNothing(b *testing.B) {
	for _, manual := range manuals {
		b.Run(manual.name, func(b *testing.B) {
			pages, _ := loadManual(b, manual.dir)
			quick, thorough := NewReader(), &Reader{readsEverything: true}
			var links, stored int
			for b.Loop() {
				links, stored = 0, 0
				for _, page := range pages {
					got, _ := quick.Read(page)
					if want, _ := thorough.Read(page); !reflect.DeepEqual(got, want) {
						b.Fatalf("the skim changes the result for %s", page.URL)
					}
					outline, _ := DecodeOutline(got.Outline)
					links, stored = links+len(outline.Links), stored+len(got.Outline)
				}
			}
			b.ReportMetric(float64(len(pages)), "pages")
			b.ReportMetric(float64(links), "links")
			b.ReportMetric(float64(stored), "outline-bytes")
		})
	}
}
