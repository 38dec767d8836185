// Package manual holds the product to what its docs promise: their examples run, and stored crawls open.
package manual

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"spinneret/tests/harness"
)

// siteWith serves the static site with some more files beside index.html.
func siteWith(t *testing.T, files map[string]string) string {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(filepath.Join(harness.Root(), "www"))))
	for name, content := range files {
		mux.HandleFunc("/"+name, func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, name, time.Time{}, strings.NewReader(content))
		})
	}
	return harness.Serve(t, mux) + "/"
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(filepath.Join(harness.Root(), path))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Each js block runs as a module, and must print what its "// →" comments say.
func TestTheExamplesInTheDocsPrintWhatTheySay(t *testing.T) {
	t.Parallel()
	browser := harness.Launch(t)
	for _, page := range []string{"api", "workbench", "exports", "patterns", "event-loop"} {
		blocks := regexp.MustCompile("(?s)```js\n(.*?)```").FindAllStringSubmatch(read(t, "docs/"+page+".md"), -1)
		if len(blocks) == 0 {
			t.Errorf("%s has no examples", page)
		}
		for i, block := range blocks {
			t.Run(fmt.Sprint(page, i), func(t *testing.T) {
				var want []string
				for _, comment := range regexp.MustCompile(`// → (.*)`).FindAllStringSubmatch(block[1], -1) {
					want = append(want, comment[1])
				}
				tab := browser.For(t).Open(siteWith(t, map[string]string{"example.js": block[1], "blank.html": ""}) + "blank.html")
				got := harness.Eval[[]string](tab, `
					const lines = [];
					console.log = (...values) => lines.push(values.map(String).join(" "));
					await import("/example.js");
					return lines`)
				if len(want) == 0 || !slices.Equal(got, want) {
					t.Errorf("printed %q, want %q", got, want)
				}
			})
		}
	}
}

func TestTheEmbeddingExample(t *testing.T) {
	t.Parallel()
	tab := harness.Launch(t).Open(siteWith(t, map[string]string{"embed.html": read(t, "docs/examples/embed.html")}) + "embed.html")
	if tab.WaitText("is linked from"); strings.Count(tab.Text("ul"), "is linked from") != 4 {
		t.Error(tab.Text("ul"))
	}
}

func TestTheLinkCheckExample(t *testing.T) {
	t.Parallel()
	site := siteWith(t, map[string]string{"good.html": `<a href=#top>up</a>`, "bad.html": "\n<a href=gone.html>Gone</a>", "robots.txt": "user-agent: *\ndisallow: /secret"})
	chrome := filepath.Join(t.TempDir(), "chrome") // One that can look up no name.
	if err := os.WriteFile(chrome, fmt.Appendf(nil, "#!/bin/sh\nexec %q --host-resolver-rules=%q \"$@\"\n", harness.Chrome(), harness.LoopbackOnly), 0o700); err != nil {
		t.Fatal(err)
	}
	for start, want := range map[string]struct {
		code int
		text string
	}{
		site + "good.html": {0, "1 URLs, 0 problems"}, site + "bad.html": {1, "broken: " + site + "gone.html\n  " + site + "bad.html:2 Gone"},
		site + "secret": {2, "robots.txt disallows"}, "ftp://a.test": {2, "start URL"},
	} {
		check := exec.Command("node", filepath.Join(harness.Root(), "docs/examples/link-check.mjs"), start)
		check.Env = append(os.Environ(), "SPINNERET="+filepath.Join(harness.Root(), "bin/spinneret"), "CHROME="+chrome)
		if out, _ := check.CombinedOutput(); check.ProcessState.ExitCode() != want.code || !strings.Contains(string(out), want.text) {
			t.Errorf("%s: exit code %d, output:\n%s", start, check.ProcessState.ExitCode(), out)
		}
	}
}

func TestTheDocsLinkToFilesThatExist(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(harness.Root(), "docs/*.md"))
	for _, page := range append(pages, filepath.Join(harness.Root(), "README.md")) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(link[1]))); err != nil {
				t.Errorf("%s: %v", filepath.Base(page), err)
			}
		}
	}
}
