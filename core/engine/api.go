package engine

import "spinneret/core/crawl"

// A Request starts a crawl, or resumes one.
type Request struct {
	ID            string   `json:"id"`
	Start         []string `json:"start,omitempty"`   // Absent for a resume.
	Options       string   `json:"options,omitempty"` // As JSON.
	Recheck       []string `json:"recheck,omitempty"`
	CheckExternal bool     `json:"checkExternal,omitempty"`
	Cancelled     bool     `json:"cancelled,omitempty"` // The caller's signal was aborted beforehand.
}

// A Commit announces what has just been stored. The receiver passes its receipt
// to Consumed when it is ready for more.
type Commit struct {
	Pages   []crawl.Page  `json:"pages"`
	Summary crawl.Summary `json:"summary"`
	Receipt int           `json:"receipt"`
}

// Setup is what a form needs to know before the first crawl.
type Setup struct {
	Defaults crawl.Options `json:"defaults"`
	Relay    bool          `json:"relay"` // Whether this site is served with a relay.
}
