// Package harness drives the built site in headless Chromium. Run `make build`
// first; `make test` does.
package harness

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// T is the part of testing.T that the harness uses, so that benchmarks and
// scripts can use the harness too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
	TempDir() string
}

// A Browser is one Chromium process with an on-disk profile.
type Browser struct {
	// Profile is the user data folder. Launch on it again to find what was stored.
	Profile string

	t   T
	ctx context.Context
}

// LoopbackOnly is the resolver rule that keeps a test's browser off the network.
const LoopbackOnly = "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1"

// Chrome returns the path of the browser, from the same names as tests/install.sh.
func Chrome() string {
	for _, name := range []string{
		os.Getenv("CHROME"), "chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return "chromium"
}

// Launch starts Chromium on a fresh profile. It ends with the test.
func Launch(t T, extra ...chromedp.ExecAllocatorOption) *Browser {
	t.Helper()
	profile, err := os.MkdirTemp("", "spinneret-profile-")
	if err != nil {
		t.Fatalf("%v", err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(profile) }) // Chromium's helpers may still be writing to it.
	return LaunchOn(t, profile, extra...)
}

// LaunchOn starts Chromium on an existing profile. It keeps timer throttling
// on, as users have it, and resolves no name but localhost.
func LaunchOn(t T, profile string, extra ...chromedp.ExecAllocatorOption) *Browser {
	t.Helper()
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(Chrome()), chromedp.Headless, chromedp.NoFirstRun, chromedp.NoDefaultBrowserCheck, chromedp.DisableGPU,
		chromedp.UserDataDir(profile), chromedp.WindowSize(1280, 1000), chromedp.StartTimeout(time.Minute),
		chromedp.Flag("host-resolver-rules", LoopbackOnly),
		chromedp.Flag("password-store", "basic"),
		// The browser's own toolbar, which nobody sees, is most of the cost of a launch.
		chromedp.Flag("disable-features", "InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI"),
	}
	for _, flag := range []string{
		"disable-background-networking", "disable-component-update", "disable-sync", "disable-quic",
		"disable-extensions", "disable-default-apps", "disable-breakpad", "use-mock-keychain",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	if testing.Testing() {
		// A test is over before optimising most of its wasm would pay.
		options = append(options, chromedp.Flag("js-flags", "--wasm-tiering-budget=500000000"))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(options, extra...)...)
	t.Cleanup(stop)
	ctx, _ := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	return &Browser{Profile: profile, t: t, ctx: ctx}
}

// For returns the same browser, reporting to another test. Tabs opened through
// it close with that test.
func (b *Browser) For(t T) *Browser { return &Browser{Profile: b.Profile, t: t, ctx: b.ctx} }

// Process is the browser's main process.
func (b *Browser) Process() *os.Process { return chromedp.FromContext(b.ctx).Browser.Process() }

// Open loads url in a new tab, with no network inspector attached.
func (b *Browser) Open(url string) *Page {
	b.t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx)
	b.t.Cleanup(closeTab)
	if err := chromedp.Do(ctx); err != nil {
		b.t.Fatalf("opening a tab: %v", err)
	}
	p := &Page{Ctx: ctx, Close: closeTab, Patience: 90 * time.Second, t: b.t}
	p.Command(network.CommandDisable, nil)
	p.Go(url)
	return p
}

// Kill ends the browser as a crash would, with no chance to save anything.
func (b *Browser) Kill() {
	b.t.Helper()
	// Every one of its processes has the profile on its command line.
	if err := exec.Command("pkill", "-KILL", "-f", b.Profile).Run(); err != nil {
		b.t.Fatalf("killing Chromium: %v", err)
	}
	<-b.ctx.Done()
}
