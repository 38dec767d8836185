// Command spinneret serves the site, and the relay that lets it crawl sites that
// send no CORS headers.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"spinneret/www"
	"spinneret/www/serve/site"
)

// version is set by the linker.
var version = "dev"

const enginePath = "/dist/engine.wasm"

func main() {
	addr := flag.String("addr", "127.0.0.1:8765", "`host:port` to listen on; the relay runs only on loopback, and port 0 picks a free one")
	open := flag.Bool("open", false, "open the page in the default browser")
	showVersion := flag.Bool("version", false, "print the version and exit")
	flag.Usage = func() {
		fmt.Fprint(flag.CommandLine.Output(), "Usage: spinneret [-addr 127.0.0.1:8765] [-open] [-version]\n\n"+
			"Serves Spinneret, a web spider that runs in a browser tab, and its relay.\n\n")
		flag.PrintDefaults()
	}
	flag.Parse()
	switch {
	case flag.NArg() > 0:
		fmt.Fprintf(os.Stderr, "spinneret: unexpected argument %q: crawls are started from the page\n", flag.Arg(0))
		flag.Usage()
		os.Exit(2)
	case *showVersion:
		fmt.Println("spinneret", version)
	default:
		debug.SetGCPercent(400) // The live heap is a few megabytes, and every relayed byte passes through it.
		fmt.Fprintln(os.Stderr, "spinneret:", serve(www.Site, *addr, *open, os.Stdout))
		os.Exit(1)
	}
}

// serve returns only when it has failed.
func serve(files fs.FS, addr string, open bool, out io.Writer) error {
	pages, err := site.New(files)
	if err != nil {
		return err
	}
	if !pages.Has(enginePath) || !pages.Has("/dist/spinneret.js") {
		return errors.New(`the site was not built into this program: run "make build" in the checkout, then bin/spinneret`)
	}
	listener, err := listen(addr)
	if err != nil {
		return err
	}
	go pages.Warm(enginePath)

	bound := listener.Addr().(*net.TCPAddr).AddrPort()
	fmt.Fprintln(out, "Spinneret is at", siteURL(bound))
	if !bound.Addr().IsLoopback() {
		fmt.Fprintf(out, "The relay is off, because %s is not a loopback address. Only sites that allow CORS can be crawled.\n", addr)
	}
	if open {
		go openBrowser(siteURL(bound))
	}
	server := http.Server{Handler: routes(pages, bound), ReadHeaderTimeout: time.Minute, IdleTimeout: 10 * time.Minute}
	return server.Serve(listener)
}

func listen(addr string) (net.Listener, error) {
	const windowsInUse = syscall.Errno(10048)
	listener, err := net.Listen("tcp", addr)
	switch {
	case errors.Is(err, syscall.EADDRINUSE), errors.Is(err, windowsInUse):
		return nil, fmt.Errorf("the port of %s is already in use. If Spinneret has it, open that one; "+
			"otherwise choose another with -addr (the browser keeps each port's crawls apart)", addr)
	case err != nil:
		return nil, fmt.Errorf("-addr %q: %w (it should look like 127.0.0.1:8765)", addr, err)
	}
	return listener, nil
}

func openBrowser(url string) {
	cmd := exec.Command("xdg-open", url)
	switch runtime.GOOS {
	case "darwin":
		cmd = exec.Command("open", url)
	case "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	if err := cmd.Run(); err != nil {
		fmt.Fprintf(os.Stderr, "spinneret: could not start a browser (%v). Open %s yourself.\n", err, url)
	}
}
