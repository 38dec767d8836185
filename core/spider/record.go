package spider

import (
	"slices"

	"spinneret/core/crawl"
	"spinneret/core/fetch"
	"spinneret/core/pattern"
)

// record takes in a visited job and returns the jobs that follow from it.
func (f *frontier) record(j *job, v *visit) []pattern.Job {
	switch {
	case j.settled.Load(): // A direct fetch of another URL landed here first.
	case v.retry:
		f.ready = append(f.ready, j)
	case j.sitemap != nil:
		f.open--
		f.recordSitemap(j, v)
	case v.landed != "":
		f.recordLanding(j, v)
	default:
		f.recordVisit(j, v)
	}
	f.spread(nil)
	return f.handOut()
}

// recordVisit makes v the result of j. The page, its links and its body go into
// one batch, so they are committed together or not at all.
func (f *frontier) recordVisit(j *job, v *visit) {
	rec := v.record
	s, old := &f.states[j.id], f.Nodes[j.id].Record
	j.settled.Store(true)
	s.job = nil
	f.open--
	if j.check {
		rec.Flags |= crawl.External
	} else {
		f.budget += 1 - cost(&rec) + cost(old)
	}
	if old != nil && old.Verdict == crawl.Skipped && old.Cause == rec.Cause && old.Detail == rec.Detail {
		return // Skipped as before, which is no news.
	}
	if rec.Cause == crawl.PrivateAddress && s.start && s.hops > 0 {
		rec.Cause, rec.Detail = crawl.StartMoved, j.URL()
	}
	if rec.Verdict == crawl.Redirect && s.hops >= maxRedirects {
		rec.Verdict, rec.Cause, v.targets = crawl.Broken, crawl.TooManyRedirects, nil
	}
	if !rec.Timing.Start.IsZero() {
		rec.Timing.Parse = f.run.Clock.Now().Sub(rec.Timing.Start) - rec.Timing.Fetch
	}
	f.setRecord(j.id, v.attach(f.Writer, &rec))
	f.addStates()
	f.touch(j.id)
	f.breakLoop(j.id)
}

// attach adds the visit's links, note and body to w, and points rec at them.
func (v *visit) attach(w *crawl.Writer, rec *crawl.Record) *crawl.Record {
	rec.Edges = make([]crawl.Edge, len(v.targets))
	for i, target := range v.targets {
		rec.Edges[i] = crawl.NewEdge(w.Intern(target.URL), target.Roles)
	}
	var body *fetch.Body
	if v.keep {
		body = &v.body
	}
	w.Attach(rec, v.note, body)
	return rec
}

func (f *frontier) setRecord(id crawl.ID, rec *crawl.Record) {
	f.SetRecord(id, rec)
	f.pages = append(f.pages, id)
}

// announcements returns the pages recorded since it was last called.
func (f *frontier) announcements() []crawl.Page {
	slices.Sort(f.pages)
	pages := make([]crawl.Page, 0, len(f.pages))
	for _, id := range slices.Compact(f.pages) {
		if n := f.Nodes[id]; n.Record != nil {
			pages = append(pages, n.Page())
		}
	}
	f.pages = f.pages[:0]
	return pages
}
