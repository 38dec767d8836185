package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"spinneret/tests/harness"
)

// unpack checks an archive against its checksum, and returns the folder that it holds.
func unpack(t *testing.T, dir, suffix string) string {
	folder := "spinneret-1.2.3-" + suffix
	archive, _ := os.ReadFile(filepath.Join(dir, folder+".tar.gz"))
	sums, _ := os.ReadFile(filepath.Join(dir, "SHA256SUMS"))
	if !strings.Contains(string(sums), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), folder)) {
		t.Fatalf("no right checksum for %s in:\n%s", folder, sums)
	}
	if out, err := exec.Command("tar", "-C", dir, "-xzf", filepath.Join(dir, folder+".tar.gz")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return filepath.Join(dir, folder)
}

func TestTheArchivesCrawlAwayFromTheCheckout(t *testing.T) {
	dir := t.TempDir()
	if err := release(harness.Root(), dir, "1.2.3", []platform{host}); err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(unpack(t, dir, host.os+"-"+host.arch), "spinneret")
	if out, err := exec.Command(program, "-version").Output(); string(out) != "spinneret 1.2.3\n" {
		t.Errorf("-version printed %q, %v", out, err)
	}
	cmd := exec.Command(program, "-addr", "127.0.0.1:0")
	cmd.Dir = t.TempDir()
	served := harness.StartCommand(t, cmd).URL
	static := harness.Serve(t, http.FileServer(http.Dir(dir))) + "/" + filepath.Base(unpack(t, dir, "static")) + "/"

	browser := harness.Launch(t)
	// The static server sends no CORS headers, so from the program's page only the relay can read it.
	for _, c := range [][2]string{{served, served}, {served, static}, {static, static}} {
		app, demo := c[0], c[1]+"dist/demo/"
		got := harness.Eval[string](browser.Open(app), `
			const crawl = (await api()).crawl(args[0], { scope: "folder" });
			const { state } = await crawl.done, pages = await crawl.pages();
			const count = (verdict) => pages.filter((page) => page.verdict === verdict).length;
			return state + ": " + count("ok") + " ok, " + count("broken") + " broken"`, demo)
		if want := "done: 164 ok, 4 broken"; got != want {
			t.Errorf("%s from %s: %s, want %s", demo, app, got, want)
		}
	}
}

func TestAZipHoldsItsFilesInOneFolder(t *testing.T) {
	archive, err := packZip("top", []file{{"spinneret.exe", 0o755, []byte("program")}})
	if err != nil {
		t.Fatal(err)
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		t.Fatal(err)
	}
	if content, err := fs.ReadFile(files, "top/spinneret.exe"); string(content) != "program" {
		t.Errorf("got %q, %v", content, err)
	}
}
