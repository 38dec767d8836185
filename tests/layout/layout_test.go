// Package layout holds the folders to their import rules.
package layout

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestImportRules(t *testing.T) {
	for _, rule := range []struct{ packages, imports, forbidden string }{
		{"./core/...", "Deps", `^(net/http|github.com/hack-pad/.*|spinneret/(wasm|www|tests).*)$`},
		{"./core/... ./wasm/...", "Imports", `^syscall/js$`}, // The standard library's own use does not count.
		{"./wasm/...", "Imports", `^net/http$`},              // Brotli's library brings it into the export worker.
		{"./wasm/cmd/engine", "Deps", `^net/http$`},
		{"./wasm/...", "Deps", `^spinneret/(www|tests)`},
		{"./www/...", "Deps", `^spinneret/(wasm|tests)`},
	} {
		list := exec.Command("go", append([]string{"list", "-f", `{{.ImportPath}} {{join .` + rule.imports + ` " "}}`}, strings.Fields(rule.packages)...)...)
		list.Dir, list.Env = "../..", append(os.Environ(), "GOOS=js", "GOARCH=wasm")
		out, err := list.Output()
		if err != nil || len(out) == 0 {
			t.Fatalf("listing %s: %v", rule.packages, err)
		}
		forbidden := regexp.MustCompile(rule.forbidden)
		for line := range strings.Lines(string(out)) {
			names := strings.Fields(line)
			for _, name := range names[1:] {
				if forbidden.MatchString(name) {
					t.Errorf("%s imports %s", names[0], name)
				}
			}
		}
	}
}
