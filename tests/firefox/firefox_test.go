//go:build firefox

// Package firefox crawls, stores and resumes in Firefox, over WebDriver BiDi.
package firefox

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"spinneret/tests/harness"
	"spinneret/tests/sites"
)

type object = map[string]any

// visit starts Firefox on a profile, runs script in the page at url, and kills the browser.
func visit(t *testing.T, profile, url, script string) string {
	const origin = "http://127.0.0.1"
	esr, _ := exec.LookPath("firefox-esr")
	cmd := exec.Command(cmp.Or(esr, "firefox"), "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "--remote-allow-origins", origin)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	log, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL), cmd.Wait() }()
	address := ""
	for lines := bufio.NewScanner(log); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	socket, err := websocket.Dial(address+"/session", "", origin)
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	_ = socket.SetDeadline(time.Now().Add(2 * time.Minute))
	send := func(method string, params object) (result struct {
		Context          string
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}) {
		reply := struct {
			Message string
			Result  any
		}{Result: &result}
		if err := cmp.Or(websocket.JSON.Send(socket, object{"id": 1, "method": method, "params": params}), websocket.JSON.Receive(socket, &reply)); err != nil || reply.Message != "" || result.ExceptionDetails != nil {
			t.Fatalf("%s: %v %s %s", method, err, reply.Message, result.ExceptionDetails)
		}
		return result
	}
	send("session.new", object{"capabilities": object{}})
	tab := send("browsingContext.create", object{"type": "tab"}).Context
	send("browsingContext.navigate", object{"context": tab, "url": url, "wait": "complete"})
	return send("script.evaluate", object{
		"target": object{"context": tab}, "awaitPromise": true,
		"expression": `import(new URL("dist/spinneret.js", location.href)).then(async ({ crawl, list, open }) => {` + script + `})`,
	}).Result.Value
}

func TestCrawlKillAndResume(t *testing.T) {
	for _, transport := range []string{"direct", "relay"} {
		t.Run(transport, func(t *testing.T) {
			site, profile, app := sites.Generated{Pages: 300, Links: 6, Words: 500}, t.TempDir(), harness.Start(t)
			// With no DNS, Firefox's own services can reach nothing.
			if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(`user_pref("network.dns.disabled", true);`), 0o600); err != nil {
				t.Fatal(err)
			}
			recorder := sites.Record(sites.CORS(sites.Slow(25*time.Millisecond, site)))
			origin := harness.Serve(t, recorder)
			announced := visit(t, profile, app.URL, `
				const seen = [], c = crawl("`+origin+`", { concurrency: 2, transport: "`+transport+`" }).on("page", (p) => seen.push(p.url));
				await Promise.race([c.done, new Promise((resolve) => c.on("progress", () => seen.length > 20 && resolve()))]);
				return seen.join(" ")`)
			got := visit(t, profile, app.URL, `
				const [{ id, state }] = await list(), c = await open(id), end = await c.resume({ concurrency: 16 });
				return [state, end.state, end.verdicts.ok, (await c.pages()).length, new TextDecoder().decode(await c.body("`+origin+`"))].join(" ")`)
			if want := "paused done 300 300 " + string(site.Body(0)); got != want {
				t.Errorf("got %.80q, want %.80q", got, want)
			}
			for page := range strings.FieldsSeq(announced) {
				if times := recorder.Times()[strings.TrimPrefix(page, origin)]; len(times) != 1 {
					t.Errorf("%s was announced, and requested %d times", page, len(times))
				}
			}
		})
	}
}
