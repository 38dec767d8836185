// Package loop tests the event-loop lab in Chromium, against real Node and real Chromium.
package loop

import (
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"spinneret/tests/harness"
)

// A program is a run of the lab: its source and its options.
type program struct {
	Name   string `json:"-"`
	Code   string `json:"code"`
	Model  string `json:"model"`
	Module bool   `json:"module,omitempty"`
	Clicks []int  `json:"clicks,omitempty"`
	Flips  []int  `json:"flips,omitempty"`
}

type step struct {
	Kind, Why, Phase string
	Line, Race       int
	Time             float64
}

type job struct {
	Place, Label string
	From         int
	To           *int
}

type trace struct {
	Output     []string
	End, Error string
	Line       int
	Truncated  bool
	Length     int
	Steps      []step // Only the first and the last 500.
	Jobs       []job  // Only the first 1,000.
}

func (t trace) text() string { return strings.Join(t.Output, "\n") }

// browser is shared, because starting one takes longer than most of these tests.
var browser *harness.Browser

// suite is the harness.T of the whole run.
type suite struct{ cleanups []func() }

func (*suite) Helper()                           {}
func (*suite) TempDir() string                   { return os.TempDir() }
func (*suite) Fatalf(format string, args ...any) { log.Panicf(format, args...) }
func (s *suite) Cleanup(f func())                { s.cleanups = append(s.cleanups, f) }

func TestMain(m *testing.M) {
	var s suite
	defer func() {
		for _, cleanup := range slices.Backward(s.cleanups) {
			cleanup()
		}
	}()
	browser = harness.Launch(&s)
	m.Run()
}

// open loads an address of the site, under a path prefix.
func open(t *testing.T, address string) *harness.Page {
	page := browser.For(t).Open(harness.Static(t) + address)
	page.Patience = 45 * time.Second
	return page
}

// openLab opens a page that is not the app.
func openLab(t *testing.T) *harness.Page {
	return open(t, "package.json")
}

func runLab(page *harness.Page, p program) trace {
	return harness.Eval[trace](page, `
		const { code, ...options } = args[0];
		const { steps, jobs, output, console, ...rest } = await (await api()).runLoop(code, options);
		return {
			...rest, length: steps.length, jobs: jobs.slice(0, 1000), output: output.slice(0, 1000),
			steps: steps.filter((_, i) => i < 500 || i >= steps.length - 500),
		};`, p)
}

// retryLab is for a run that takes a fair part of the lab's time budget, which is
// real time: on a busy machine, one run can use it up.
func retryLab(page *harness.Page, p program, expected func(trace) bool) trace {
	got := runLab(page, p)
	for try := 1; try < attempts && !expected(got); try++ {
		got = runLab(page, p)
	}
	return got
}

func finished(t trace) bool { return t.End != "budget" }

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	return paths
}

func programsIn(t *testing.T, folder, model string) (programs []program) {
	for _, path := range glob(t, filepath.Join("testdata", folder, "*js")) {
		programs = append(programs, program{
			Name: filepath.Base(path), Code: read(t, path), Model: model, Module: strings.HasSuffix(path, ".mjs"),
		})
	}
	return programs
}

// firstDifference shows where two outputs part.
func firstDifference(got, want string) string {
	a, b := strings.Split(got, "\n"), strings.Split(want, "\n")
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	excerpt := func(lines []string) string { return strings.Join(lines[max(0, same-2):min(len(lines), same+6)], "\n") }
	return "the lab prints:\n" + excerpt(a) + "\n\nbut should print:\n" + excerpt(b)
}

func TestCasesPrintTheirRecordedOutput(t *testing.T) {
	page := openLab(t)
	check := func(p program, outFile string) {
		got, want := runLab(page, p), strings.TrimSuffix(read(t, outFile), "\n")
		if got.text() != want || got.End != "done" {
			t.Errorf("%s in %s ends %s %s, and %s", p.Name, p.Model, got.End, got.Error, firstDifference(got.text(), want))
		}
	}
	for _, p := range programsIn(t, "cases", "node") {
		base := filepath.Join("testdata/cases", strings.TrimSuffix(p.Name, filepath.Ext(p.Name)))
		check(p, base+".out")
		p.Model = "browser"
		if _, err := os.Stat(base + ".browser.out"); err == nil {
			check(p, base+".browser.out")
		} else if !strings.Contains(p.Code, "// Node") {
			check(p, base+".out")
		}
	}
}
