// Package compare finds what changed between two crawls of a site.
package compare

import (
	"spinneret/core/crawl"
	"spinneret/core/report"
)

// Kind is how a URL differs. Each URL has one at most.
type Kind string

// The kinds.
const (
	NewlyBroken Kind = "newly-broken"
	Fixed       Kind = "fixed"
	Added       Kind = "added"
	Removed     Kind = "removed"
	Changed     Kind = "changed"
)

// A Query takes a window of the changes, of one kind or of all.
type Query struct {
	report.Window
	Kind Kind `json:"kind,omitempty"`
}

// A Comparison is a window of changes.
type Comparison struct {
	Counts map[Kind]int `json:"counts"`
	Same   int          `json:"same"`  // URLs that did not change.
	Total  int          `json:"total"` // Changes that match, in the window or not.
	Rows   []Change     `json:"rows"`
}

// A Change is one URL, as each crawl that has it saw it.
type Change struct {
	Kind   Kind        `json:"kind"`
	URL    string      `json:"url"`
	Before *crawl.Page `json:"before,omitempty"`
	After  *crawl.Page `json:"after,omitempty"`
}
