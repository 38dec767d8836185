package loop

import (
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"spinneret/core/loop"
	"spinneret/tests/harness"
)

// attempts is how often a real host may be asked. A busy machine can stall it
// for long enough to reorder its timers; a fault in the lab differs every time.
const attempts = 4

// An outcome is what a real host printed, and whether an error went uncaught.
type outcome struct {
	Text   string
	Failed bool
}

func runNode(t *testing.T, p program) outcome {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "node", map[bool]string{false: "main.js", true: "main.mjs"}[p.Module])
	cmd.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(cmd.Dir, cmd.Args[1]), []byte(p.Code), 0o644); err != nil {
		t.Fatal(err)
	}
	out, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return outcome{strings.TrimSuffix(string(out), "\n"), err != nil}
}

// A chromium runs programs in a real copy of the lab's stand-in page and site.
type chromium struct {
	page *harness.Page
	url  string
}

func openChromium(t *testing.T) chromium {
	url := harness.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/page" {
			_, _ = io.WriteString(w, `<!doctype html><body><div id="outer" class="outer"><button id="button" class="inner">Go</button></div>`)
			return
		}
		page := loop.Fetch(r.URL.RequestURI())
		time.Sleep(time.Duration(page.Latency) * time.Millisecond)
		w.WriteHeader(page.Status)
		_, _ = io.WriteString(w, page.Body)
	})) + "/page"
	return chromium{browser.For(t).Open(url), url}
}

// run waits for as many lines as the lab printed, and then a little for any more.
func (c chromium) run(p program, lines int) outcome {
	c.page.Go(c.url)
	c.page.Run(`
		for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
		window.result = { lines: [], failed: false };
		console.log = (...parts) => result.lines.push(parts.map(String).join(" "));
		for (const type of ["error", "unhandledrejection"]) addEventListener(type, () => result.failed = true);
		const script = Object.assign(document.createElement("script"), { type: args[1] ? "module" : "" });
		// From a task of its own, with an empty stack below it, as when a page loads it.
		script.src = URL.createObjectURL(new Blob([args[0]], { type: "text/javascript" }));
		await new Promise((loaded) => document.head.append(Object.assign(script, { onload: loaded })));`, p.Code, p.Module)
	for range p.Clicks {
		c.page.Click("Go")
	}
	return harness.Eval[outcome](c.page, `
		const end = Date.now() + 3000;
		await until(() => result.lines.length >= args[0] || Date.now() > end);
		await new Promise((done) => setTimeout(done, 50));
		return { text: result.lines.join("\n"), failed: result.failed };`, lines)
}

// agree checks that the lab does with each program what its real host does.
func agree(t *testing.T, programs []program) {
	lab, real := openLab(t), openChromium(t)
	for _, p := range programs {
		got := retryLab(lab, p, finished)
		var want outcome
		for try := 0; try < attempts && (try == 0 || want.Text != got.text()); try++ {
			if p.Model == "node" {
				want = runNode(t, p)
			} else {
				want = real.run(p, len(got.Output))
			}
		}
		if want.Text == "" {
			t.Errorf("%s prints nothing in real %s, so it checks nothing", p.Name, p.Model)
		}
		if got.text() != want.Text {
			t.Errorf("%s in %s (%s): %s", p.Name, p.Model, got.Error, firstDifference(got.text(), want.Text))
		}
		if wantEnd := map[bool]string{false: "done", true: "error"}[want.Failed]; got.End != wantEnd {
			t.Errorf("%s in %s ends %s %s, want %s", p.Name, p.Model, got.End, got.Error, wantEnd)
		}
	}
}

func TestProgramsAgreeWithNode(t *testing.T) { agree(t, programsIn(t, "node", "node")) }

func TestProgramsAgreeWithChromium(t *testing.T) { agree(t, programsIn(t, "browser", "browser")) }

func lessons(t *testing.T) (programs []program) {
	for _, path := range glob(t, filepath.Join(harness.Root(), "www/src/loop/lessons/*.txt")) {
		head, code, _ := strings.Cut(read(t, path), "\n---\n")
		p := program{Name: strings.TrimSuffix(filepath.Base(path), ".txt"), Code: code}
		for line := range strings.Lines(head) {
			switch name, value, _ := strings.Cut(strings.TrimSpace(line), ": "); name {
			case "model":
				p.Model = value
			case "module":
				p.Module = value == "true"
			case "clicks":
				at, _ := strconv.Atoi(value)
				p.Clicks = []int{at}
			}
		}
		programs = append(programs, p)
	}
	return programs
}

func TestLessonsAgreeWithTheirHosts(t *testing.T) { agree(t, lessons(t)) }
