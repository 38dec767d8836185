//go:build manuals

package export

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

func TestPythonManualRendersFromFile(t *testing.T) {
	manuals := sites.Manuals()
	manual := manuals[slices.IndexFunc(manuals, func(m sites.Manual) bool { return m.Name == "Python" })]
	tab, origin := openApp(t), harness.Serve(t, manual)
	crawl(tab, origin+"/index.html", nil)
	showPanel(tab)
	root := downloadCopy(t, tab, origin)

	tab.Go("about:blank")
	traffic := watchTraffic(t, tab)
	// visit returns how a page looks, and the requests that failed, as they would be named on the served site.
	visit := func(base, name string) (string, []string) {
		tab.Go(base + "/" + name)
		look := harness.Eval[string](tab, `
			await document.fonts.ready;
			return [document.title, getComputedStyle(document.body).font, ...[...document.images].map((i) => i.naturalWidth)].join()`)
		_, failed := traffic.take()
		for i := range failed {
			failed[i] = strings.Replace(failed[i], base, origin, 1)
		}
		return look, failed
	}
	pages, seen := 0, map[string]int{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) != ".html" {
			return err
		}
		// The pages of a folder share a template, but for those at the top and those with pictures.
		pages++
		folder := path.Dir(name)
		if seen[folder]++; seen[folder] > 2 && folder != "." && !bytes.Contains(read(t, filepath.Join(root, name)), []byte("_images/")) {
			return nil
		}
		got, failed := visit("file://"+root, name)
		want, excused := visit(origin, name)
		if name == "py-modindex.html" {
			// The one known gap: a script swaps its minus.png for a plus.png that no page or stylesheet names.
			excused, want = append(excused, origin+"/_static/plus.png"), strings.ReplaceAll(want, ",11", ",0")
		}
		if failed = slices.DeleteFunc(failed, func(url string) bool { return slices.Contains(excused, url) }); len(failed) > 0 || got != want {
			t.Errorf("%s: %q failed; it looks like %q, and served like %q", name, failed, got, want)
		}
		return nil
	})
	if err != nil || pages < 500 {
		t.Errorf("the copy has %d pages: %v", pages, err)
	}
}
