//go:build manuals

package crawl

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

func TestThePageFindsAllThatWgetFindsInTheManuals(t *testing.T) {
	for _, manual := range sites.Manuals() {
		t.Run(manual.Name, func(t *testing.T) {
			tab, origin, mirror := openApp(t), harness.Serve(t, manual), t.TempDir()
			wget := exec.Command("wget", "--no-config", "-q", "-r", "-l", "inf", "-nH", "-P", mirror, origin+"/index.html")
			if err := wget.Run(); err != nil && wget.ProcessState.ExitCode() != 8 { // 8 means that a link was broken.
				t.Fatal(err)
			}
			tab.Fill("Start URL", origin+"/index.html")
			tab.Click("Start crawl")
			waitState(tab, "Done")
			stored := harness.Eval[map[string]string](tab, `
				const c = await (await api()).open(location.hash.split(/[/?]/)[2]), sums = {};
				for (const { url, verdict } of await c.pages()) {
					if (verdict === "ok") sums[decodeURI(url)] = new Uint8Array(await crypto.subtle.digest("SHA-256", await c.body(url))).toHex();
				}
				return sums`)
			found := 0
			err := fs.WalkDir(os.DirFS(mirror), ".", func(path string, _ fs.DirEntry, err error) error {
				if err != nil || !strings.HasSuffix(path, ".html") {
					return err
				}
				found++
				body, err := os.ReadFile(filepath.Join(mirror, path))
				if sum := fmt.Sprintf("%x", sha256.Sum256(body)); stored[origin+"/"+path] != sum && stored[origin+"/"+strings.TrimSuffix(path, "index.html")] != sum {
					t.Errorf("%s is missing or differs", path)
				}
				return err
			})
			if t.Logf("wget found %d HTML pages; the crawl stored %d bodies", found, len(stored)); err != nil || found < 500 {
				t.Fatal(found, err)
			}
		})
	}
}
