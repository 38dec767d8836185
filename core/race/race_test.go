package race_test

import (
	"context"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"spinneret/core/crawl"
	"spinneret/core/race"
)

var (
	patterns = []crawl.Pattern{crawl.Sequential, crawl.Parallel, crawl.Limited, crawl.Queue, crawl.CSP, crawl.Actor}
	faults   = []race.Fault{race.NoSeenSet, race.HeldSlot, race.LeakedSlot, race.FirstPath}
)

func entrants() (all []race.Entrant) {
	for _, p := range patterns {
		all = append(all, race.Entrant{Pattern: p})
	}
	for _, f := range faults {
		all = append(all, race.Entrant{Fault: f}, race.Entrant{Fault: f, Fixed: true})
	}
	return all
}

func settle(ctx context.Context) error {
	synctest.Wait()
	return ctx.Err()
}

func runOn(t *testing.T, site *race.Site, setup race.Setup, e race.Entrant) (lane race.Lane) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var err error
		if lane, err = race.Run(t.Context(), settle, site, race.Request{Setup: setup, Entrant: e}); err != nil {
			t.Fatal(e, err)
		}
	})
	return lane
}

func run(t *testing.T, setup race.Setup, e race.Entrant) race.Lane {
	t.Helper()
	site, err := race.Generate(setup)
	if err != nil {
		t.Fatal(err)
	}
	return runOn(t, site, setup, e)
}

func TestEveryPatternVisitsTheSiteInItsOwnWay(t *testing.T) {
	setup := race.Setup{Seed: 1, Pages: 300, Latency: 100, Parse: 4, Concurrency: 3}
	for _, p := range patterns {
		lane := run(t, setup, race.Entrant{Pattern: p})
		if lane.End != race.Finished || lane.Pages != 300 || lane.Requests != 300 || lane.Duplicates != 0 {
			t.Errorf("%s: %s with %d pages in %d requests", p, lane.End, lane.Pages, lane.Requests)
		}
		want := map[crawl.Pattern]int{crawl.Sequential: 1, crawl.Parallel: 64, crawl.Limited: 45, crawl.Queue: 3, crawl.CSP: 3, crawl.Actor: 3}[p]
		if lane.Peak != want || lane.Slots != want {
			t.Errorf("%s: peak %d in %d slots, want %d", p, lane.Peak, lane.Slots, want)
		}
		v := lane.Visits
		for i := range v.Page {
			if times := []int{0, v.Found[i], v.Sent[i], v.Received[i], v.Parsed[i], v.Stored[i], lane.Time}; !slices.IsSorted(times) || v.Received[i]-v.Sent[i] != 100_000 {
				t.Fatalf("%s: row %d has the times %v", p, i, times)
			}
		}
		if p == crawl.Sequential && slices.Max(v.Parsed) != 300*104_000 {
			t.Errorf("sequential took %d µs, not the sum of its visits", slices.Max(v.Parsed))
		}
	}
}

func TestFailuresAndDepthCostEveryPatternTheSamePages(t *testing.T) {
	setup := race.Setup{Seed: 2, Pages: 200, Latency: 50, Jitter: 100, Concurrency: 5, Depth: 3, Failure: 40}
	want := run(t, setup, race.Entrant{Pattern: crawl.Queue})
	if want.Failures == 0 || want.Pages >= 200 || want.Requests <= want.Pages || want.Duplicates != 0 {
		t.Fatalf("%d pages, %d requests, %d failures, %d duplicates", want.Pages, want.Requests, want.Failures, want.Duplicates)
	}
	for _, p := range patterns {
		got := run(t, setup, race.Entrant{Pattern: p})
		if !slices.Equal(slices.Sorted(slices.Values(got.Visits.Page)), slices.Sorted(slices.Values(want.Visits.Page))) {
			t.Errorf("%s made other requests than queue", p)
		}
	}
}

// With no jitter nearly every event is a tie, which is where the scheduler's whims would show.
func TestALaneIsRepeatable(t *testing.T) {
	for _, setup := range []race.Setup{
		{Seed: 3, Pages: 120, Latency: 10, Parse: 10, Concurrency: 6, Depth: 3, Failure: 20},
		{Seed: 4, Pages: 120, Latency: 5, Jitter: 80, Parse: 50, Concurrency: 3},
	} {
		for _, e := range entrants() {
			first := run(t, setup, e)
			for range 3 {
				if !reflect.DeepEqual(first, run(t, setup, e)) {
					t.Fatalf("%+v gave two traces for %+v", e, setup)
				}
			}
		}
	}
}

func TestEachFaultStrikesAndItsFixDoesNot(t *testing.T) {
	setup := race.Setup{Seed: 1, Pages: 120, Latency: 100, Jitter: 100, Parse: 5, Concurrency: 4}
	both := func(setup race.Setup, f race.Fault) (broken, fixed race.Lane) {
		broken, fixed = run(t, setup, race.Entrant{Fault: f}), run(t, setup, race.Entrant{Fault: f, Fixed: true})
		correct := run(t, setup, race.Entrant{Pattern: crawl.Queue})
		if fixed.End != race.Finished || fixed.Pages != correct.Pages || fixed.Requests != correct.Requests {
			t.Errorf("the fix of %s: %s with %d pages in %d requests", f, fixed.End, fixed.Pages, fixed.Requests)
		}
		return broken, fixed
	}

	if lane, _ := both(setup, race.NoSeenSet); lane.End != race.Runaway || lane.Duplicates < 120 || len(lane.Finding.Marked) != lane.Duplicates {
		t.Errorf("no seen-set: %s, %+v", lane.End, lane.Finding)
	}

	lane, _ := both(setup, race.HeldSlot)
	if lane.End != race.Stuck || len(lane.Finding.Holds) != 4 || slices.ContainsFunc(lane.Finding.Holds, func(h race.Hold) bool { return len(h.WaitsFor) == 0 }) {
		t.Errorf("held slot: %s, %+v", lane.End, lane.Finding)
	}

	failing := setup
	failing.Failure = 20
	if lane, _ := both(failing, race.LeakedSlot); lane.End != race.Stuck || lane.Failures != 4 || len(lane.Finding.Marked) != 4 {
		t.Errorf("leaked slot: %s after %d failures, %+v", lane.End, lane.Failures, lane.Finding)
	}

	struck := 0
	for seed := range 20 {
		setup.Seed, setup.Pages, setup.Depth, setup.Concurrency = seed, 80, 3, 16
		broken, fixed := both(setup, race.FirstPath)
		if lost := len(broken.Finding.Lost); lost != fixed.Pages-broken.Pages || broken.Finding.Struck != (lost > 0) {
			t.Errorf("seed %d: %d pages against %d, %+v", seed, broken.Pages, fixed.Pages, broken.Finding)
		} else if lost > 0 {
			struck++
		}
	}
	if struck == 0 {
		t.Error("the first path never lost a page")
	}
}

func TestAFaultThatStaysHiddenIsNotReported(t *testing.T) {
	for _, f := range faults {
		setup := race.Setup{Pages: 30, Latency: 10, Concurrency: 64}
		if f == race.NoSeenSet {
			setup.Pages = 1
		}
		if lane := run(t, setup, race.Entrant{Fault: f}); lane.End != race.Finished || lane.Finding.Struck || lane.Finding.Text == "" {
			t.Errorf("%s: %s, %+v", f, lane.End, lane.Finding)
		}
	}
}

func TestAnAbandonedLaneLeavesNothingRunning(t *testing.T) {
	setup := race.Setup{Pages: 200, Latency: 10, Jitter: 50, Concurrency: 20, Failure: 10}
	site, _ := race.Generate(setup)
	for _, e := range entrants() {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			steps := 0
			_, err := race.Run(ctx, func(ctx context.Context) error {
				if steps++; steps == 40 {
					cancel()
				}
				return settle(ctx)
			}, site, race.Request{Setup: setup, Entrant: e})
			if !errors.Is(err, context.Canceled) {
				t.Errorf("%+v: %v", e, err)
			}
		})
	}
}

func TestBadRequestsAreRefusedByName(t *testing.T) {
	if _, err := race.Generate(race.Setup{Pages: 1 << 30, Latency: 1}); err == nil || !strings.Contains(err.Error(), "pages") {
		t.Error(err)
	}
	site, _ := race.Generate(race.Setup{Pages: 1, Latency: 1})
	for name, request := range map[string]race.Request{
		"concurrency": {Entrant: race.Entrant{Pattern: crawl.Queue}},
		"zigzag":      {Setup: race.Setup{Concurrency: 1}, Entrant: race.Entrant{Pattern: "zigzag"}},
		"gremlin":     {Setup: race.Setup{Concurrency: 1}, Entrant: race.Entrant{Pattern: crawl.Queue, Fault: "gremlin"}},
	} {
		if _, err := race.Run(t.Context(), settle, site, request); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestListingsAreTheRealFiles(t *testing.T) {
	for _, e := range entrants() {
		listings, err := race.Listings(e)
		if err != nil || !strings.Contains(listings[0].Text, "\nfunc ") {
			t.Fatal(e, listings, err)
		}
		for _, l := range listings {
			file, err := os.ReadFile("../../" + l.File)
			lines := strings.Split(string(file), "\n")
			if err != nil || !strings.HasPrefix(strings.Join(lines[l.First-1:], "\n"), l.Text) {
				t.Errorf("%s does not have this at line %d: %s", l.File, l.First, l.Text)
			}
			if e.Fault != "" && strings.Contains(lines[l.Mark-1], "BUG") == e.Fixed {
				t.Errorf("%+v marks %q", e, lines[l.Mark-1])
			}
		}
	}
}
