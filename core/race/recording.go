package race

import (
	"slices"
	"time"

	"spinneret/core/crawl"
)

const (
	maxRecordedRows = 5000            // More would only cost the page time to decode.
	longestGap      = 2 * time.Second // A longer stretch with no work at all is a pause, and is cut to this.
)

// Record returns the lane of a real crawl, as far as it is stored. That has
// only the last attempt at each URL.
func Record(r *crawl.Reader) Recording {
	var nodes []*crawl.Node
	for _, n := range r.Nodes {
		if n.Record != nil && !n.Record.Timing.Start.IsZero() {
			nodes = append(nodes, n)
		}
	}
	found := func(n *crawl.Node) time.Time { return n.Record.Timing.Start.Add(-n.Record.Timing.Wait) }
	slices.SortStableFunc(nodes, func(a, b *crawl.Node) int { return found(a).Compare(found(b)) })

	var origin, end time.Time
	at := func(t time.Time) int { return int(t.Sub(origin).Microseconds()) }
	visits := make([]*visit, len(nodes))
	for i, n := range nodes {
		if i == 0 {
			origin, end = found(n), found(n)
		}
		origin = origin.Add(max(found(n).Sub(end)-longestGap, 0))
		timing, v := n.Record.Timing, newVisit(i, i, at(found(n)))
		parsed := timing.Start.Add(timing.Fetch + timing.Parse)
		stored := parsed
		if batch, _ := slices.BinarySearchFunc(r.Sealed, parsed, time.Time.Compare); batch < len(r.Sealed) {
			stored = r.Sealed[batch]
		}
		v.sent, v.received, v.parsed, v.stored = at(timing.Start), at(timing.Start.Add(roundDown(timing.Fetch))), at(parsed), at(stored)
		v.taken, v.freed, v.failed = v.sent, v.received, n.Record.Status == 0 || n.Record.Status >= 400
		if visits[i] = v; stored.After(end) {
			end = stored
		}
	}

	lane := tabulate(visits, max(len(visits)-maxRecordedRows, 0))
	lane.End, lane.Time = Finished, at(end)
	urls := make([]string, len(lane.Visits.Page))
	for row, page := range lane.Visits.Page {
		urls[row], lane.Visits.Page[row] = nodes[page].URL, row
	}
	return Recording{r.Summary, lane, urls}
}

// roundDown keeps a request from seeming to overlap the next in its slot. A
// browser tells the date only to the millisecond, and blurs it a little.
func roundDown(fetch time.Duration) time.Duration {
	const blur = 250 * time.Microsecond
	return max(fetch-blur, 0).Truncate(time.Millisecond)
}
