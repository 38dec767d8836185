// Command dist packs a release: the program for each platform, the bare static
// site, and their checksums. Run it through `make dist`, which builds the site first.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

type platform struct{ os, arch string }

var (
	host      = platform{runtime.GOOS, runtime.GOARCH}
	platforms = []platform{
		{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
	}
)

func main() {
	out := flag.String("out", "dist", "the `folder` to write to")
	hostOnly := flag.Bool("host", false, "pack the program for this platform only")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: dist [-host] [-out FOLDER] VERSION")
		os.Exit(2)
	}
	targets := platforms
	if *hostOnly {
		targets = []platform{host}
	}
	if err := release(".", *out, flag.Arg(0), targets); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

// release packs the checkout at root into the folder out.
func release(root, out, version string, targets []platform) error {
	if _, err := os.Stat(filepath.Join(root, "www/dist/engine.wasm")); err != nil {
		return fmt.Errorf(`the site is not built; run "make site": %w`, err)
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	site, err := collect(filepath.Join(root, "www"), "index.html", "dist")
	if err != nil {
		return err
	}
	manual, err := collect(root, "*.md", "LICENSE*", "docs")
	if err != nil {
		return err
	}
	var sums strings.Builder
	save := func(suffix string, format format, files []file) error {
		folder := "spinneret-" + strings.ReplaceAll(version, "/", "-") + "-" + suffix
		archive, err := format.pack(folder, files)
		if err != nil {
			return err
		}
		name := folder + format.extension
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
		return os.WriteFile(filepath.Join(out, name), archive, 0o644)
	}
	if err := save("static", tarball, site); err != nil {
		return err
	}
	for _, target := range targets {
		program, format := file{name: "spinneret", mode: 0o755}, tarball
		if target.os == "windows" {
			program.name, format = "spinneret.exe", zipFile
		}
		if program.content, err = compile(root, version, target); err != nil {
			return err
		}
		if err := save(target.os+"-"+target.arch, format, append([]file{program}, manual...)); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

func compile(root, version string, target platform) ([]byte, error) {
	dir, err := os.MkdirTemp("", "spinneret-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "program")
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w -X main.version="+version, "-o", program, "./www/serve")
	cmd.Dir, cmd.Stderr = root, os.Stderr
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+target.os, "GOARCH="+target.arch)
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("building for %s/%s: %w", target.os, target.arch, err)
	}
	return os.ReadFile(program)
}
