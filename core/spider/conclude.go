package spider

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"spinneret/core/crawl"
)

// maxNotices is the most notices of one cause that a summary holds.
const maxNotices = 3

type noticeList struct {
	mu   sync.Mutex
	list []crawl.Notice
}

func (l *noticeList) add(notice crawl.Notice) {
	l.mu.Lock()
	defer l.mu.Unlock()
	alike := 0
	for _, n := range l.list {
		if n.Cause == notice.Cause {
			alike++
		}
	}
	if alike < maxNotices && !slices.Contains(l.list, notice) {
		l.list = append(l.list, notice)
	}
}

// conclude sets the state in which a run ends, and says why. before is the
// summary as the run found it, stop the cause of its context, and fault the
// pattern's error.
func (f *frontier) conclude(before crawl.Summary, stop, fault error) {
	if f.narrow {
		f.forgetUnlinked()
	}
	state, notices := crawl.Done, []crawl.Notice(nil)
	halted, isHalt := errors.AsType[halt](stop)
	switch {
	case errors.Is(stop, ErrCancelled):
		state = crawl.Cancelled
	case isHalt:
		state, notices = crawl.Paused, append(notices, halted.Notice)
	case stop != nil && f.open > 0:
		state = crawl.Paused
	case stop == nil && fault != nil:
		state, notices = crawl.Failed, append(notices, crawl.Internal.Notice(fault.Error()))
	case f.frozen > 0 && before.State != crawl.Limit:
		state = crawl.Paused
	case f.open > 0:
		state, notices = crawl.Limit, append(notices, crawl.PageLimit.Notice(count(f.open, "URL")))
	}
	f.noteShortfalls()
	notices = append(notices, f.run.notices.list...)
	if len(f.Summary.Hosts) == 0 && state == crawl.Done && slices.ContainsFunc(notices, func(n crawl.Notice) bool { return n.Cause == crawl.StartMoved }) {
		state = crawl.Failed
	}
	f.Summary.Stop(state, notices...)
}

// noteShortfalls names whatever made the crawl see less than the user would expect.
func (f *frontier) noteShortfalls() {
	notices, skips := &f.run.notices, map[crawl.Cause][]*crawl.Node{}
	for id, n := range f.Nodes {
		rec := n.Record
		switch {
		case rec == nil:
		case rec.Cause == crawl.StartMoved:
			notices.add(crawl.Notice{Cause: rec.Cause, Text: rec.Cause.Words(n.URL), URL: n.URL})
		case f.states[id].start:
			if cause := f.startTrouble(rec); cause != "" {
				notices.add(crawl.Notice{Cause: cause, Text: fmt.Sprintf("Start page %s: %s", n.URL, cause.Words(rec.Detail))})
			}
		case rec.Cause == crawl.Trap || rec.Cause == crawl.Risky || rec.Cause == crawl.RobotsUnavailable:
			skips[rec.Cause] = append(skips[rec.Cause], n)
		}
	}
	for _, cause := range []crawl.Cause{crawl.Trap, crawl.Risky, crawl.RobotsUnavailable} {
		if nodes := skips[cause]; nodes != nil {
			text := fmt.Sprintf("Skipped %s, such as %.120s: %s", count(len(nodes), "URL"), nodes[0].URL, cause.Words(nodes[0].Record.Detail))
			notices.add(crawl.Notice{Cause: cause, Text: text})
		}
	}
	if n := f.unmet[tooDeep]; n > 0 {
		notices.add(crawl.DepthLimit.Notice(count(n, "URL")))
	}
}

func (f *frontier) startTrouble(rec *crawl.Record) crawl.Cause {
	switch {
	case rec.Cause != "":
		return rec.Cause
	case rec.Flags&crawl.EmptyShell != 0:
		return crawl.Shell
	case rec.Flags&crawl.Unfollowed != 0 && f.Summary.Options.Robots:
		return crawl.NoFollow
	}
	return ""
}

// forgetUnlinked drops the failed URLs that nothing links to any more, once
// their source pages have been fixed and checked again.
func (f *frontier) forgetUnlinked() {
	linked := make([]bool, len(f.Nodes))
	var queue []crawl.ID
	for id, s := range f.states {
		if rec := f.Nodes[id].Record; s.marks != 0 || rec != nil && rec.Verdict == crawl.OK {
			linked[id], queue = true, append(queue, crawl.ID(id))
		}
	}
	for i := 0; i < len(queue); i++ {
		if rec := f.Nodes[queue[i]].Record; rec != nil {
			for _, edge := range rec.Edges {
				if !linked[edge.To()] {
					linked[edge.To()], queue = true, append(queue, edge.To())
				}
			}
		}
	}
	for id, n := range f.Nodes {
		if !linked[id] && n.Record != nil {
			f.SetRecord(crawl.ID(id), nil)
		}
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
