package spider

import (
	"context"
	"math"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/pattern"
	"spinneret/core/scope"
	"spinneret/core/weburl"
)

// The frontier knows which URLs are wanted and which are still to be visited.
// None of that is stored: it follows from the graph and the options, so a resume
// works it out again. The keeper's goroutine owns it.
type frontier struct {
	*crawl.Writer
	run *run

	scope            *scope.Scope
	include, exclude scope.Globs
	traps            scope.Traps
	access           access

	states []state    // By ID.
	stale  []crawl.ID // Nodes whose reach has improved and not yet been passed on.
	moved  []crawl.ID // Nodes whose place has changed and not yet been logged.
	// parked holds, by host, the nodes outside the scope. Another start's redirect may yet widen it.
	parked   map[string][]crawl.ID
	sitemaps map[string]bool

	wanted []*job     // Waiting for room in the page budget.
	ready  []*job     // To hand to the pattern.
	pages  []crawl.ID // Recorded and not yet announced.
	budget int        // How many more pages may be requested.
	open   int        // Jobs made and not finished, whether handed out or not.
	frozen int        // Of those, how many a narrow task leaves alone.
	unmet  [modes]int // Nodes with no record, by mode.
	narrow bool
}

// A reach is the best that is known of how the crawl gets to a URL.
type reach struct {
	depth  int32
	parent crawl.ID
	hops   uint8 // Redirects since the last link.
	asset  bool  // Some page loads it.
	start  bool  // It is a start URL, or one redirects to it.
}

const unreached = math.MaxInt32

type state struct {
	reach
	marks    crawl.Marks
	mode     mode
	job      *job   // While it has one.
	trap     string // Set with judged.
	revisits uint8

	stale, moved, judged, parked bool
	counted                      bool // In unmet.
	again                        bool // Its record is to be replaced.
}

func (f *frontier) intern(url string) crawl.ID {
	defer f.addStates()
	return f.Intern(url)
}

// addStates gives a state to each node that has none yet.
func (f *frontier) addStates() {
	for len(f.states) < len(f.Nodes) {
		f.states = append(f.states, state{reach: reach{depth: unreached}})
	}
}

// plan walks the stored graph from its starts, and returns the first jobs.
func (f *frontier) plan(ctx context.Context, task Task) []pattern.Job {
	f.narrow, f.budget, f.Summary.Hosts = task.Narrow, f.Summary.Budget, []string{}
	f.states = make([]state, len(f.Nodes))
	for id, n := range f.Nodes {
		s := &f.states[id]
		s.depth, s.marks = unreached, n.Marks&^crawl.Root
		if rec := n.Record; rec != nil {
			f.budget -= cost(rec)
			s.again = !f.narrow && rec.Verdict == crawl.Skipped && (rec.Cause == crawl.Disallowed || rec.Cause == crawl.RobotsUnavailable)
			if rec.Status != 0 && rec.Flags&crawl.External == 0 {
				f.run.witnesses.heard(f.access.request(n.URL), time.Time{})
			}
		}
	}
	for _, url := range task.Recheck {
		if id, ok := f.Lookup(url); ok {
			hops, _ := f.hops(id)
			for _, hop := range hops {
				f.states[hop].again = true
			}
		}
	}
	for id, s := range f.states {
		if start := s.marks&crawl.Start != 0; start || s.marks&crawl.InSitemap != 0 {
			f.reach(crawl.ID(id), reach{parent: crawl.None, start: start})
		}
	}
	f.spread(func() {
		if f.run.Yield != nil {
			_ = f.run.Yield(ctx) // Its only error is that ctx has ended, and this one does not.
		}
	})
	if f.narrow {
		f.narrowTo(task)
	}
	return f.handOut()
}

// narrowTo freezes the jobs that were already waiting before the task.
func (f *frontier) narrowTo(task Task) {
	chosen := f.wanted[:0]
	for _, j := range f.wanted {
		if j.again || j.check && task.CheckExternal {
			chosen = append(chosen, j)
		} else {
			f.frozen++
		}
	}
	f.wanted, f.budget = chosen, len(chosen)+f.Summary.Options.MaxPages
}

// reach merges one more way of getting to a node into the best known.
func (f *frontier) reach(id crawl.ID, by reach) {
	s := &f.states[id]
	best := by
	if s.depth != unreached {
		best = reach{s.depth, s.parent, min(s.hops, by.hops), s.asset || by.asset, s.start || by.start}
		if by.depth < s.depth {
			best.depth, best.parent = by.depth, by.parent
		}
		if best == s.reach {
			return
		}
	}
	s.reach = best
	f.move(id)
	f.touch(id)
}

func (f *frontier) touch(id crawl.ID) {
	if s := &f.states[id]; !s.stale {
		s.stale, f.stale = true, append(f.stale, id)
	}
}

func (f *frontier) move(id crawl.ID) {
	if s := &f.states[id]; !s.moved {
		s.moved, f.moved = true, append(f.moved, id)
	}
}

// spread passes every improvement on. A shorter path to a page that is already
// fetched shortens the paths through it, with no new request, so the order in
// which answers arrive cannot change what is found.
func (f *frontier) spread(breathe func()) {
	for i := 0; i < len(f.stale); i++ {
		id := f.stale[i]
		f.states[id].stale = false
		if f.consider(id) {
			f.expand(id)
		}
		if breathe != nil && i%256 == 255 {
			breathe()
		}
	}
	f.stale = f.stale[:0]
}

// consider does what the rules say about a node, and reports whether its links count.
func (f *frontier) consider(id crawl.ID) bool {
	s, n := &f.states[id], f.Nodes[id]
	if s.start && n.Record != nil && n.Record.Verdict != crawl.Redirect && n.Record.Cause != crawl.StartMoved {
		f.addRoot(id)
	}
	mode, skip := f.decide(id)
	s = &f.states[id]
	if s.counted {
		f.unmet[s.mode]--
	}
	if s.mode, s.counted = mode, n.Record == nil; s.counted {
		f.unmet[mode]++
	}
	switch {
	case mode == outside || mode == tooDeep:
		return false
	case mode == skipped:
		if n.Record == nil && s.job == nil {
			f.setRecord(id, skip)
		}
		return false
	case s.job == nil && (s.again || !satisfies(n.Record, mode)):
		s.job = f.newJob(n.URL, id)
		s.job.check, s.job.again, s.again = mode == checked, s.again, false
		f.wanted = append(f.wanted, s.job)
	}
	return n.Record != nil
}

func (f *frontier) expand(id crawl.ID) {
	from, rec, options := f.states[id], f.Nodes[id].Record, &f.Summary.Options
	if to := f.Nodes[id].RedirectsTo(); to != crawl.None {
		f.followRedirect(id, to)
		return
	}
	links := from.mode == asPage && (rec.Flags&crawl.Unfollowed == 0 || !options.Robots)
	assets := options.Assets && (from.mode == asPage || from.mode == asAsset && rec.Kind == document.CSS)
	for _, edge := range rec.Edges {
		if assets && edge.Roles()&document.Asset != 0 {
			f.reach(edge.To(), reach{depth: from.depth, parent: id, asset: true})
		} else if links && edge.Roles()&document.Navigation != 0 {
			f.reach(edge.To(), reach{depth: from.depth + 1, parent: id})
		}
	}
}

// addRoot widens the scope around the end of a start URL's redirects.
func (f *frontier) addRoot(id crawl.ID) {
	url := f.Nodes[id].URL
	host := weburl.Host(url)
	f.states[id].marks |= crawl.Root
	f.move(id)
	if !f.scope.HasHost(host) && len(f.Summary.Hosts) < 100 {
		f.Summary.Hosts = append(f.Summary.Hosts, host)
	}
	if !f.scope.Add(url) {
		return
	}
	f.findSitemaps(url)
	for other, ids := range f.parked {
		if other == host || f.Summary.Options.Scope == crawl.Subdomains && f.scope.HasHost(other) {
			for _, id := range ids {
				f.touch(id)
			}
		}
	}
}

// handOut returns the jobs that are ready and that the page budget has room for.
func (f *frontier) handOut() []pattern.Job {
	for len(f.wanted) > 0 && (f.budget > 0 || f.wanted[0].check) {
		j := f.wanted[0]
		f.wanted[0], f.wanted = nil, f.wanted[1:]
		if !j.check {
			f.budget--
		}
		f.ready = append(f.ready, j)
	}
	jobs := make([]pattern.Job, len(f.ready))
	for i, j := range f.ready {
		j.host.Expect()
		jobs[i] = j
	}
	f.ready = nil
	return jobs
}

// cost is what a record takes from the page budget.
func cost(rec *crawl.Record) int {
	if rec == nil || rec.Verdict == crawl.Skipped || rec.Flags&crawl.External != 0 {
		return 0
	}
	return 1
}

// logPlaces writes the places that have changed. Waiting until a batch is sealed
// logs each once, however often it improved.
func (f *frontier) logPlaces() {
	for _, id := range f.moved {
		s := &f.states[id]
		s.moved = false
		f.SetPlace(id, crawl.Place{Depth: s.depth, Parent: s.parent, Marks: s.marks})
	}
	f.moved = f.moved[:0]
}
