// Package export tests exports and imports in a real browser, through the API and the page.
package export

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"spinneret/tests/harness"
)

type object = map[string]any

// A file is one answer of a site. With the type "redirect", its body is where to.
type file struct{ mediaType, body string }

type site map[string]file

func (s site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch f, ok := s[r.RequestURI]; {
	case !ok:
		http.NotFound(w, r)
	case f.mediaType == "redirect":
		http.Redirect(w, r, f.body, http.StatusMovedPermanently)
	default:
		w.Header().Set("Content-Type", f.mediaType)
		w.Header().Set("Set-Cookie", "session=SECRET")
		fmt.Fprint(w, f.body)
	}
}

func page(body string) file { return file{"text/html; charset=utf-8", body} }

func openApp(t *testing.T) *harness.Page {
	t.Parallel()
	return harness.Launch(t).Open(harness.Start(t).URL)
}

// crawl crawls to a stop, and leaves the handle in the page as `c`.
func crawl(tab *harness.Page, start any, options object) {
	tab.Run(`window.c = (await api()).crawl(args[0], args[1]); await c.done`, start, options)
}

func showPanel(tab *harness.Page) { tab.Run(`location.hash = "#/crawl/" + c.id + "/export"`) }

// download clicks a button, and returns the path of the file that the browser saves.
func download(t *testing.T, tab *harness.Page, button, pattern string) string {
	t.Helper()
	dir := t.TempDir()
	tab.Command("Browser.setDownloadBehavior", object{"behavior": "allow", "downloadPath": dir})
	tab.Click(button)
	for deadline := time.Now().Add(tab.Patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		// Chromium takes the name with an empty file before it moves the download there.
		if saved, _ := filepath.Glob(filepath.Join(dir, pattern)); len(saved) == 1 && len(read(t, saved[0])) > 0 {
			return saved[0]
		}
	}
	t.Fatalf("%s saved no %s. The page shows:\n%s", button, pattern, tab.Text("main"))
	return ""
}

// read returns nothing for a file that is not there.
func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	return data
}

// downloadCopy saves and unzips the offline copy, and returns the folder of one origin.
func downloadCopy(t *testing.T, tab *harness.Page, origin string) string {
	t.Helper()
	dir, host := t.TempDir(), strings.ReplaceAll(origin[len("http://"):], ":", "_")
	data := read(t, download(t, tab, "Download ZIP", host+"-*.zip"))
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err == nil {
		err = os.CopyFS(dir, archive)
	}
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, host)
}

// Traffic is what a tab has asked for.
type traffic struct {
	mu     sync.Mutex
	urls   map[network.RequestID]string
	failed []string
}

func watchTraffic(t *testing.T, tab *harness.Page) *traffic {
	tr := &traffic{urls: map[network.RequestID]string{}}
	ctx, stop := context.WithCancel(tab.Ctx)
	t.Cleanup(stop)
	err := chromedp.Listen(ctx, func(event any) {
		tr.mu.Lock()
		defer tr.mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			tr.urls[e.RequestID] = e.Request.URL
		case *network.EventResponseReceived:
			if e.Response.Status >= 400 {
				tr.failed = append(tr.failed, e.Response.URL)
			}
		case *network.EventLoadingFailed:
			if !e.Canceled {
				tr.failed = append(tr.failed, tr.urls[e.RequestID])
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	tab.Command("Network.enable", nil)
	return tr
}

// take returns the requests since it was last called, and those of them that failed.
func (tr *traffic) take() (all, failed []string) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	for _, url := range tr.urls {
		all = append(all, url)
	}
	failed, tr.failed = slices.Compact(tr.failed), nil
	clear(tr.urls)
	return all, failed
}
