package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestARewrittenProgramPrintsWhatTheNativeOneDoes(t *testing.T) {
	run := func(env []string, command ...string) string {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Env = env
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", command, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	file := filepath.Join(t.TempDir(), "program.wasm")
	run(append(os.Environ(), "GOOS=js", "GOARCH=wasm"), "go", "build", "-trimpath", "-o", file, "./testdata/program")
	module, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	rewritten, err := rewriteModule(module)
	if err != nil || bytes.Equal(rewritten, module) {
		t.Fatalf("nothing was rewritten: %v", err)
	}
	if err := os.WriteFile(file, rewritten, 0o600); err != nil {
		t.Fatal(err)
	}
	runner := filepath.Join(run(nil, "go", "env", "GOROOT"), "lib/wasm/wasm_exec_node.js")
	if got, want := run([]string{}, "node", runner, file), run(nil, "go", "run", "./testdata/program"); got != want {
		t.Errorf("printed\n%s\nwant\n%s", got, want)
	}
}
