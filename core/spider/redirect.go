package spider

import (
	"slices"

	"spinneret/core/address"
	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/weburl"
)

const (
	maxRedirects = 20
	maxRevisits  = 3 // Of one URL, by redirects that set cookies.
)

// followRedirect passes a node's reach on to where it redirects. Each hop is a
// job of its own, so a page that many redirects lead to is fetched once.
func (f *frontier) followRedirect(id, to crawl.ID) {
	by := f.states[id].reach
	by.parent, by.hops = id, min(by.hops+1, maxRedirects)
	if by.start && !f.startMayMove(f.Nodes[id].URL, f.Nodes[to].URL) {
		by.start = false
		if f.Nodes[to].Record == nil && f.states[to].job == nil {
			f.setRecord(to, &crawl.Record{Verdict: crawl.Skipped, Cause: crawl.StartMoved, Detail: f.Nodes[to].URL})
		}
	}
	f.reach(to, by)
}

// startMayMove reports whether a start can follow a redirect and lose nothing
// that the user gave it. If the redirect is an upgrade, it passes that on.
func (f *frontier) startMayMove(from, to string) bool {
	if _, given := f.access[weburl.Origin(to)]; given {
		return true
	}
	header, given := f.access[weburl.Origin(from)]
	if given && keepsAccess(from, to) {
		f.access[weburl.Origin(to)] = header
		return true
	}
	return len(header) == 0 && address.CheckHost(weburl.Hostname(to), false) == nil
}

// hops returns id and all that it redirects through, loops that are known to be
// broken included, and whether the last leads back to id.
func (f *frontier) hops(id crawl.ID) (hops []crawl.ID, circular bool) {
	next := id
	for ; next != crawl.None && !slices.Contains(hops, next); next = f.Nodes[next].RedirectsTo() {
		hops = append(hops, next)
	}
	return hops, next == id
}

// breakLoop deals with a redirect that has just closed a circle. If the circle
// set a cookie, the next visit may go differently; otherwise all of it is broken.
func (f *frontier) breakLoop(id crawl.ID) {
	next := f.Nodes[id].RedirectsTo()
	if next == crawl.None {
		return
	}
	circle, closed := f.hops(id)
	if !closed || slices.ContainsFunc(circle, func(hop crawl.ID) bool { return f.states[hop].job != nil }) {
		return
	}
	cookie := slices.ContainsFunc(circle, func(hop crawl.ID) bool { return f.Nodes[hop].Record.Flags&crawl.SetCookie != 0 })
	if s := &f.states[next]; cookie && s.revisits < maxRevisits {
		s.revisits++
		f.budget += cost(f.Nodes[next].Record)
		f.SetRecord(next, nil)
		f.touch(next)
		return
	}
	for _, hop := range circle {
		rec := *f.Nodes[hop].Record
		rec.Verdict, rec.Cause = crawl.Broken, crawl.RedirectLoop
		f.setRecord(hop, &rec)
	}
}

// recordLanding takes in a direct fetch that the browser redirected. The hops
// are unknown, so the URL asked for redirects straight to the one that answered,
// and that one needs no request of its own.
func (f *frontier) recordLanding(j *job, v *visit) {
	f.recordVisit(j, &visit{
		record:  crawl.Record{Verdict: crawl.Redirect, Location: v.landed, Timing: v.record.Timing},
		targets: []document.Target{{URL: v.landed}},
	})
	f.spread(nil)
	target := f.states[f.intern(v.landed)].job
	if target == nil || v.record.Status == 304 || j.check && !target.check {
		return
	}
	if i := slices.Index(f.wanted, target); i >= 0 {
		if !target.check && f.budget <= 0 {
			return
		}
		if f.wanted = slices.Delete(f.wanted, i, i+1); !target.check {
			f.budget--
		}
	}
	if target.check {
		v.keep, v.targets, v.note.Outline = false, nil, nil
	}
	f.recordVisit(target, v)
}
