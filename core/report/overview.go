package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"spinneret/core/crawl"
)

const (
	deepest = 20 // Pages at this depth and beyond share a bucket.
	podium  = 10 // How many of the slowest and largest pages are named.
)

// Overview adds up the crawl.
func (r *Report) Overview(ctx context.Context) (Overview, error) {
	var (
		o                Overview
		verdicts, types  = map[crawl.Verdict]int{}, map[string]int{}
		statuses, depths = map[int]int{}, map[int]int{}
		names            = mediaTypes{}
		times            []time.Duration
		slowest, largest ranking
	)
	err := r.Each(ctx, func(id crawl.ID, n *crawl.Node) error {
		rec := n.Record
		o.Pages++
		o.Bytes += rec.Size
		verdicts[rec.Verdict]++
		statuses[rec.Status]++
		types[names.of(rec)]++
		depths[min(max(int(n.Depth), 0), deepest)]++
		largest.offer(id, int64(rec.Size))
		if timed(rec) {
			times = append(times, rec.Timing.Fetch)
			slowest.offer(id, int64(rec.Timing.Fetch))
		}
		return nil
	})
	o.Verdicts = buckets(verdicts,
		func(a, b crawl.Verdict) int { return slices.Index(Verdicts(), b) - slices.Index(Verdicts(), a) },
		func(v crawl.Verdict) (string, Query) { return string(v), Query{Verdict: v} })
	o.Statuses = buckets(statuses, cmp.Compare, func(status int) (string, Query) {
		if status == 0 {
			return "none seen", Query{Status: &status}
		}
		return strconv.Itoa(status), Query{Status: &status}
	})
	o.Types = buckets(types,
		func(a, b string) int { return cmp.Or(types[b]-types[a], cmp.Compare(a, b)) },
		func(name string) (string, Query) { return name, Query{Type: name} })
	o.Depths = buckets(depths, cmp.Compare, func(depth int) (string, Query) {
		if depth == deepest {
			return fmt.Sprint(depth, " or more"), Query{MinDepth: depth}
		}
		return strconv.Itoa(depth), Query{Depth: &depth}
	})
	slices.Sort(times)
	o.Times, o.MedianMs, o.P95Ms = histogram(times), percentile(times, 50), percentile(times, 95)
	o.Slowest, o.Largest = r.pages(slowest.ids), r.pages(largest.ids)
	return o, err
}

func buckets[K comparable](counts map[K]int, order func(a, b K) int, describe func(K) (string, Query)) []Bucket {
	all := []Bucket{}
	for _, key := range slices.SortedFunc(maps.Keys(counts), order) {
		label, query := describe(key)
		all = append(all, Bucket{label, counts[key], query})
	}
	return all
}

func histogram(sorted []time.Duration) []Bucket {
	all, from := []Bucket{}, 0
	for _, to := range []int{10, 30, 100, 300, 1000, 3000} {
		n, _ := slices.BinarySearch(sorted, time.Duration(to)*time.Millisecond)
		all = append(all, Bucket{fmt.Sprintf("%d–%d ms", from, to), n, Query{MinMs: new(from), MaxMs: &to}})
		sorted, from = sorted[n:], to
	}
	all = append(all, Bucket{fmt.Sprintf("%d ms or more", from), len(sorted), Query{MinMs: &from}})
	return slices.DeleteFunc(all, func(b Bucket) bool { return b.Count == 0 })
}

// percentile goes by nearest rank.
func percentile(sorted []time.Duration, percent int) float64 {
	if len(sorted) == 0 {
		return 0
	}
	return inMs(sorted[(len(sorted)*percent+99)/100-1])
}

func inMs(d time.Duration) float64 { return float64(d/(100*time.Microsecond)) / 10 }

// A ranking keeps the few nodes with the highest scores above zero, best first.
type ranking struct {
	ids    []crawl.ID
	scores []int64
}

func (r *ranking) offer(id crawl.ID, score int64) {
	at := len(r.scores)
	for at > 0 && r.scores[at-1] < score {
		at--
	}
	if at < podium && score > 0 {
		n := min(len(r.ids)+1, podium)
		r.ids, r.scores = slices.Insert(r.ids, at, id)[:n], slices.Insert(r.scores, at, score)[:n]
	}
}
