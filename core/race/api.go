// Package race runs the real spider against a simulated site on a virtual clock,
// and traces what each pattern does. The same request gives the same lane.
package race

import "spinneret/core/crawl"

// A Setup is the site and the conditions that the lanes of a race share.
type Setup struct {
	Crawl       string `json:"crawl,omitempty"` // A stored crawl to replay, in place of a generated site.
	Seed        int    `json:"seed"`
	Pages       int    `json:"pages"`   // Of a generated site, like the next three.
	Latency     int    `json:"latency"` // Mean ms for an answer.
	Jitter      int    `json:"jitter"`  // How far a page's latency may be from the mean, in percent.
	Parse       int    `json:"parse"`   // Ms to parse a page.
	Concurrency int    `json:"concurrency"`
	Depth       int    `json:"depth"`   // 0 for no limit.
	Failure     int    `json:"failure"` // Percent of requests that get status 500.
}

// Fault is a mistake that the simulation can make.
type Fault string

// The faults.
const (
	NoSeenSet  Fault = "no-seen-set"
	HeldSlot   Fault = "held-slot"
	LeakedSlot Fault = "leaked-slot"
	FirstPath  Fault = "first-path"
)

// An Entrant is a pattern, a fault, or a fault's fix.
type Entrant struct {
	Pattern crawl.Pattern `json:"pattern,omitempty"`
	Fault   Fault         `json:"fault,omitempty"`
	Fixed   bool          `json:"fixed,omitempty"`
}

// A Request asks for one lane.
type Request struct {
	Setup
	Entrant
}

// End is how a lane ended.
type End string

// The ends.
const (
	Finished End = "finished"
	Stuck    End = "stuck"   // Every goroutine is blocked, and no timer is left to wake one.
	Runaway  End = "runaway" // The simulation stopped it.
)

// A Lane is the trace of one crawl. Times are in microseconds from its start.
type Lane struct {
	End        End      `json:"end"`
	Time       int      `json:"time"`
	Pages      int      `json:"pages"` // Distinct URLs requested.
	Requests   int      `json:"requests"`
	Duplicates int      `json:"duplicates"` // Requests for a page that had been asked for, and had not failed.
	Failures   int      `json:"failures"`
	Peak       int      `json:"peak"`  // Most requests in flight.
	Slots      int      `json:"slots"` // Most slots taken.
	Visits     Visits   `json:"visits"`
	Flight     Steps    `json:"flight"` // Requests in flight.
	Finding    *Finding `json:"finding,omitempty"`
}

// Visits is a table with a row for each attempt at a URL, in the order that they
// were sent. Columns cost far less to encode than rows. -1 means never.
type Visits struct {
	Page      []int  `json:"page"`  // Index into the URLs.
	Found     []int  `json:"found"` // When it began to wait.
	Taken     []int  `json:"taken"` // When it got a slot.
	Sent      []int  `json:"sent"`
	Received  []int  `json:"received"`
	Parsed    []int  `json:"parsed"`
	Stored    []int  `json:"stored"`
	Freed     []int  `json:"freed"` // When it gave its slot back.
	Slot      []int  `json:"slot"`
	Failed    []bool `json:"failed"`
	Duplicate []bool `json:"duplicate"`
}

// Steps is a count over time: it becomes Count[i] at At[i].
type Steps struct {
	At    []int `json:"at"`
	Count []int `json:"count"`
}

// A Finding is what the trace of a fault shows.
type Finding struct {
	Struck bool   `json:"struck"` // False if the fault stayed hidden under these conditions.
	Text   string `json:"text"`
	At     int    `json:"at"`              // The moment to look at.
	Marked []int  `json:"marked"`          // The rows to blame.
	Holds  []Hold `json:"holds,omitempty"` // For a deadlock, who waits for whom.
	Lost   []int  `json:"lost,omitempty"`  // Pages that should have been fetched.
}

// A Hold is a row that has a slot, and the rows that it waits for.
type Hold struct {
	Row      int   `json:"row"`
	WaitsFor []int `json:"waitsFor"`
}

// A Recording is the lane of a real crawl. Its figures cover the whole crawl, and its rows the latest requests.
type Recording struct {
	Summary crawl.Summary `json:"summary"`
	Lane    Lane          `json:"lane"`
	URLs    []string      `json:"urls"`
}

// A Listing is source code that the program was compiled from.
type Listing struct {
	File  string `json:"file"`
	Text  string `json:"text"`
	First int    `json:"first"`          // The number of its first line.
	Mark  int    `json:"mark,omitempty"` // The line of the bug or the fix.
}
