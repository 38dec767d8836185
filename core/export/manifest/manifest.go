// Package manifest is what a WARC needs, beyond its responses, to become the
// same crawl again. docs/exports.md describes it.
package manifest

import (
	"time"

	"spinneret/core/crawl"
)

// The target URIs of the metadata records, which come before any response. A
// change that an older reader would misread takes a new version.
const (
	Prefix   = "urn:spinneret:"
	CrawlURI = Prefix + "1:crawl" // One Crawl, as JSON.
	NodesURI = Prefix + "1:urls"  // The next Nodes, as JSON Lines.
)

// A Crawl opens the manifest.
type Crawl struct {
	Summary crawl.Summary `json:"summary"` // It holds no credentials.
	Nodes   int           `json:"urls"`
}

// A Node is one URL of the graph. Its ID is its place in the list.
type Node struct {
	URL    string      `json:"url"`
	Depth  int32       `json:"depth"`
	Parent crawl.ID    `json:"parent"`
	Marks  crawl.Marks `json:"marks,omitempty"`
	Result *Result     `json:"result,omitempty"`
}

// A Result is what a response record cannot tell about a URL, or all of it if there was no response.
type Result struct {
	Verdict     crawl.Verdict       `json:"verdict"`
	Status      int                 `json:"status,omitempty"`
	Cause       crawl.Cause         `json:"cause,omitempty"`
	Detail      string              `json:"detail,omitempty"`
	Location    string              `json:"location,omitempty"`
	RedirectsTo *crawl.ID           `json:"redirectsTo,omitempty"`
	Bytes       int                 `json:"bytes,omitempty"`
	Flags       crawl.Flags         `json:"flags,omitempty"`
	Micros      [4]int64            `json:"micros,omitzero"` // When it was sent, since 1970; then its wait, fetch and parse.
	Data        map[string][]string `json:"data,omitempty"`
}

// Describe returns the manifest's entry for a node.
func Describe(n *crawl.Node) Node {
	node := Node{URL: n.URL, Depth: n.Depth, Parent: n.Parent, Marks: n.Marks}
	rec := n.Record
	if rec == nil {
		return node
	}
	node.Result = &Result{
		Verdict: rec.Verdict, Status: rec.Status, Cause: rec.Cause, Detail: rec.Detail, Location: rec.Location,
		Bytes: rec.Size, Flags: rec.Flags, Data: rec.Data,
	}
	if to := n.RedirectsTo(); to != crawl.None {
		node.Result.RedirectsTo = &to
	}
	if t := rec.Timing; !t.Start.IsZero() {
		node.Result.Micros = [4]int64{t.Start.UnixMicro(), t.Wait.Microseconds(), t.Fetch.Microseconds(), t.Parse.Microseconds()}
	}
	return node
}

// Apply completes a record, which is empty or made from the URL's response.
func (r *Result) Apply(rec *crawl.Record) {
	rec.Verdict, rec.Status, rec.Cause, rec.Detail, rec.Location = r.Verdict, r.Status, r.Cause, r.Detail, r.Location
	rec.Size, rec.Data = r.Bytes, r.Data
	if rec.Flags = r.Flags&^crawl.HasBody | rec.Flags&crawl.HasBody; rec.Flags&crawl.HasBody == 0 {
		rec.Edges = nil
		if r.RedirectsTo != nil {
			rec.Edges = []crawl.Edge{crawl.NewEdge(*r.RedirectsTo, 0)}
		}
	}
	if micros := func(i int) time.Duration { return time.Duration(r.Micros[i]) * time.Microsecond }; r.Micros[0] != 0 {
		rec.Timing = crawl.Timing{Start: time.UnixMicro(r.Micros[0]), Wait: micros(1), Fetch: micros(2), Parse: micros(3)}
	}
}
