package race

import (
	"fmt"

	"spinneret/core/weburl"
)

// diagnose reads a fault out of its trace. The visits are in the order of the lane's rows.
func (s *simulation) diagnose(lane *Lane) *Finding {
	f := &Finding{Marked: []int{}}
	switch s.Fault {
	case NoSeenSet:
		s.findRepeats(f, lane)
	case HeldSlot:
		s.findDeadlock(f, lane)
	case LeakedSlot:
		s.findLeaks(f, lane)
	case FirstPath:
		s.findLosses(f)
	}
	f.Struck = len(f.Marked) > 0
	return f
}

func (s *simulation) rowsWhere(test func(*visit) bool) []int {
	rows := []int{}
	for row, v := range s.visits {
		if test(v) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (s *simulation) name(page int) string { return weburl.Target(s.site.URLs[page]) }

func holdsSlot(v *visit) bool { return v.taken != never && v.freed == never }
func isQueued(v *visit) bool  { return v.taken == never }

func (s *simulation) findRepeats(f *Finding, lane *Lane) {
	if f.Marked = s.rowsWhere(func(v *visit) bool { return v.duplicate }); len(f.Marked) == 0 {
		f.Text = "No page here is linked to twice, so the bug stays hidden. Try a larger site."
		return
	}
	first := s.visits[f.Marked[0]]
	f.At = first.sent
	f.Text = fmt.Sprintf("Duplicate downloads: %d of %d requests, beginning with %s.", lane.Duplicates, lane.Requests, s.name(first.page))
	if lane.End == Runaway {
		f.Text += fmt.Sprintf(" The simulation stopped it with %d more in the queue: links that lead in a circle never run out.", len(s.rowsWhere(isQueued)))
	}
}

func (s *simulation) findDeadlock(f *Finding, lane *Lane) {
	if lane.End != Stuck {
		f.Text = "There were more slots than waiting parents, so the bug stays hidden. Lower the concurrency, or add pages."
		return
	}
	unfinished := map[*visit][]int{} // By parent.
	for _, row := range s.rowsWhere(func(v *visit) bool { return v.freed == never }) {
		parent := s.visits[row].parent
		unfinished[parent] = append(unfinished[parent], row)
	}
	f.Marked = s.rowsWhere(holdsSlot)
	for _, row := range f.Marked {
		f.At = max(f.At, s.visits[row].parsed)
		f.Holds = append(f.Holds, Hold{row, unfinished[s.visits[row]]})
	}
	f.Text = fmt.Sprintf("Deadlock: every slot is held by a page that waits for its links, and the links (%d of them) wait for a slot. "+
		"No request or timer is left to wake anyone.", len(s.rowsWhere(isQueued)))
}

func (s *simulation) findLeaks(f *Finding, lane *Lane) {
	if lane.End != Stuck {
		f.Text = "No request failed, so the bug stays hidden, as it does in most tests. Raise the failure rate."
		return
	}
	f.Marked = s.rowsWhere(holdsSlot)
	for _, row := range f.Marked {
		f.At = max(f.At, s.visits[row].parsed)
	}
	f.Text = fmt.Sprintf("Stall: failed requests have kept %d of %d slots. ", len(f.Marked), s.Concurrency)
	if queued := len(s.rowsWhere(isQueued)); queued > 0 {
		f.Text += fmt.Sprintf("Each made the crawl slower, and the last stopped it with %d still in the queue.", queued)
	} else {
		f.Text += "The other slots did the work, but the queue never drains, so the crawl never says that it is done."
	}
}

// findLosses compares the pages fetched with those that a breadth-first search finds.
func (s *simulation) findLosses(f *Finding) {
	rows := map[int]int{} // By page.
	for row, v := range s.visits {
		rows[v.page] = row
	}
	depths, blamed := map[string]int{"": -1}, map[string]bool{}
	for queue := []string{""}; len(queue) > 0 && depths[queue[0]] < s.depthLimit(); queue = queue[1:] {
		from := queue[0]
		for _, link := range s.site.linksOf(from) {
			if _, seen := depths[link]; seen {
				continue
			}
			depths[link], queue = depths[from]+1, append(queue, link)
			if _, fetched := rows[s.site.index[link]]; fetched {
				continue
			}
			f.Lost = append(f.Lost, s.site.index[link])
			if row, fetched := rows[s.site.index[from]]; fetched && !blamed[from] {
				blamed[from], f.Marked = true, append(f.Marked, row)
			}
		}
	}
	if len(f.Lost) == 0 {
		f.Text = "No page was lost this time. It takes a depth limit, and a long path that answers before a short one: " +
			"raise the jitter and the concurrency, or try another seed."
		return
	}
	first, depth := s.visits[f.Marked[0]], 0
	for v := first; v.parent != nil; v = v.parent {
		depth++
	}
	f.At = first.sent
	f.Text = fmt.Sprintf("Lost pages: %d of %d. %s is at depth %d, but a longer path through %s answered first and gave it depth %d. "+
		"Its links then seemed to be past the limit.",
		len(f.Lost), len(depths)-1, s.name(first.page), depths[s.site.URLs[first.page]], s.name(first.parent.page), depth)
}
