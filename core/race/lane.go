package race

import (
	"cmp"
	"math"
	"slices"
)

const never = -1

// A visit is one attempt at a URL. Its times are those of Visits.
type visit struct {
	number, page int
	parent       *visit

	found, taken, sent, received, parsed, stored, freed int

	slot              int
	briefSlot         bool // It has a slot for just as long as its request takes.
	failed, duplicate bool
}

func newVisit(number, page, found int) *visit {
	return &visit{
		number: number, page: page, found: found,
		taken: never, sent: never, received: never, parsed: never, stored: never, freed: never, slot: never,
	}
}

// eventually makes never sort last.
func eventually(at int) int { return choose(at == never, math.MaxInt, at) }

// tabulate sorts visits into rows and works out a lane's figures. It leaves out
// the first skip rows, though it counts them.
func tabulate(visits []*visit, skip int) (lane Lane) {
	lane.Slots = assignSlots(visits)
	slices.SortFunc(visits, func(a, b *visit) int {
		return cmp.Or(cmp.Compare(eventually(a.sent), eventually(b.sent)), a.number-b.number)
	})
	last := make(map[int]*visit, len(visits)) // By page.
	for _, v := range visits {
		if v.sent == never {
			break
		}
		v.duplicate, last[v.page] = last[v.page] != nil && !last[v.page].failed, v
		lane.Requests++
		lane.Duplicates += choose(v.duplicate, 1, 0)
		lane.Failures += choose(v.failed, 1, 0)
	}
	lane.Pages = len(last)
	lane.Flight = inFlight(visits[:lane.Requests])
	lane.Peak = slices.Max(lane.Flight.Count)
	if skip > 0 {
		from, _ := slices.BinarySearch(lane.Flight.At, visits[skip].sent)
		lane.Flight = Steps{lane.Flight.At[from:], lane.Flight.Count[from:]}
	}

	rows := visits[skip:]
	lane.Visits = Visits{
		Page:      column(rows, func(v *visit) int { return v.page }),
		Found:     column(rows, func(v *visit) int { return v.found }),
		Taken:     column(rows, func(v *visit) int { return v.taken }),
		Sent:      column(rows, func(v *visit) int { return v.sent }),
		Received:  column(rows, func(v *visit) int { return v.received }),
		Parsed:    column(rows, func(v *visit) int { return v.parsed }),
		Stored:    column(rows, func(v *visit) int { return v.stored }),
		Freed:     column(rows, func(v *visit) int { return v.freed }),
		Slot:      column(rows, func(v *visit) int { return v.slot }),
		Failed:    column(rows, func(v *visit) bool { return v.failed }),
		Duplicate: column(rows, func(v *visit) bool { return v.duplicate }),
	}
	return lane
}

func column[T any](rows []*visit, cell func(*visit) T) []T {
	cells := make([]T, len(rows))
	for i, v := range rows {
		cells[i] = cell(v)
	}
	return cells
}

// assignSlots numbers the slots for drawing, giving each visit the first that
// is free, and returns how many that takes.
func assignSlots(visits []*visit) int {
	slices.SortFunc(visits, func(a, b *visit) int {
		return cmp.Or(cmp.Compare(eventually(a.taken), eventually(b.taken)), a.number-b.number)
	})
	var freeAt []int
	for _, v := range visits {
		if v.taken == never {
			break
		}
		if v.slot = slices.IndexFunc(freeAt, func(at int) bool { return at <= v.taken }); v.slot < 0 {
			v.slot, freeAt = len(freeAt), append(freeAt, 0)
		}
		freeAt[v.slot] = eventually(v.freed)
	}
	return len(freeAt)
}

// inFlight counts the requests under way. They come sorted by when they were sent.
func inFlight(requests []*visit) Steps {
	ends := column(requests, func(v *visit) int { return eventually(v.received) })
	slices.Sort(ends)
	steps := Steps{[]int{0}, []int{0}}
	for sent, ended := 0, 0; ended < len(ends); {
		at := ends[ended]
		if sent < len(requests) && requests[sent].sent < at {
			at = requests[sent].sent
			sent++
		} else if ended++; at == math.MaxInt {
			break
		}
		if last := len(steps.At) - 1; steps.At[last] == at {
			steps.Count[last] = sent - ended
		} else {
			steps.At, steps.Count = append(steps.At, at), append(steps.Count, sent-ended)
		}
	}
	return steps
}
