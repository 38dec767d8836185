// Package report answers questions about a crawl's graph: which pages match,
// what is wrong with them, and how they add up.
package report

import "spinneret/core/crawl"

// A Query chooses pages, orders them, and takes a window. A page must pass every filter that is set.
type Query struct {
	Text     string        `json:"text,omitempty"` // Words that are all in the URL or the title, in any case. One that starts with "-" must not be.
	Verdict  crawl.Verdict `json:"verdict,omitempty"`
	Status   *int          `json:"status,omitempty"` // 0 for no response.
	Type     string        `json:"type,omitempty"`   // A media type such as "text/html", its first half, or "none".
	Depth    *int          `json:"depth,omitempty"`
	MinDepth int           `json:"minDepth,omitempty"`
	External *bool         `json:"external,omitempty"`
	Prefix   string        `json:"prefix,omitempty"`  // What the URL starts with.
	MinMs    *int          `json:"minMs,omitempty"`   // The response took at least this long.
	MaxMs    *int          `json:"maxMs,omitempty"`   // The response took less than this.
	HasData  bool          `json:"hasData,omitempty"` // Some field has a value.

	Sort       Sort `json:"sort,omitempty"` // By default, the order in which the URLs were found.
	Descending bool `json:"descending,omitempty"`

	Offset int  `json:"offset,omitempty"`
	Limit  *int `json:"limit,omitempty"` // By default, none.
}

// Sort is what pages are ordered by. Ties stay in the order in which they were found.
type Sort string

// The orders.
const (
	ByURL     Sort = "url"
	ByTitle   Sort = "title"
	ByVerdict Sort = "verdict"
	ByStatus  Sort = "status"
	ByType    Sort = "type"
	ByDepth   Sort = "depth"
	ByBytes   Sort = "bytes"
	ByMs      Sort = "ms"
)

// A Window is part of a list. With no limit it runs to the end.
type Window struct {
	Offset int  `json:"offset,omitempty"`
	Limit  *int `json:"limit,omitempty"`
}

// A Table is a window of pages.
type Table struct {
	Total int          `json:"total"` // Pages that match, in the window or not.
	Rows  []crawl.Page `json:"rows"`
}

// Kind is what is wrong.
type Kind string

// The kinds of problem. The first three are errors, and the rest advice.
const (
	Broken           Kind = "broken"
	MissingAnchor    Kind = "missing-anchor"
	MixedContent     Kind = "mixed-content"
	RedirectChain    Kind = "redirect-chain"
	MissingTitle     Kind = "missing-title"
	DuplicateTitle   Kind = "duplicate-title"
	DuplicateContent Kind = "duplicate-content"
	Orphan           Kind = "orphan"
)

// Severity tells what fails for a visitor from what could be better.
type Severity string

// The severities.
const (
	Error  Severity = "error"
	Advice Severity = "advice"
)

// A Problem is one thing wrong with one target.
type Problem struct {
	Kind     Kind     `json:"kind"`
	Severity Severity `json:"severity"`
	URL      string   `json:"url"` // The target as linked. A missing anchor keeps its fragment.
	Reason   string   `json:"reason"`
	Status   int      `json:"status,omitempty"` // Of the answer in which the target's redirects end.
	// Sources has each page that refers to the target, once. For a duplicate, it has the other copies.
	Sources     []Source `json:"sources"`
	SourceCount int      `json:"sourceCount"` // How many there are, even if a query asked for fewer.
}

// A Source is a page, and its first link to some target.
type Source struct {
	URL     string `json:"url"`
	Text    string `json:"text"`
	Element string `json:"element,omitempty"` // Such as "a" or "img"; "css" in a stylesheet; "header" for a Refresh or Location header.
	Line    int    `json:"line,omitempty"`    // From 1.
	More    int    `json:"more,omitempty"`    // Further links of this page to that target.
}

// A ProblemQuery chooses problems, and takes a window of them and of each one's sources.
type ProblemQuery struct {
	Window
	Kind    Kind   `json:"kind,omitempty"`
	URL     string `json:"url,omitempty"` // Exactly as a problem gives it.
	Sources Window `json:"sources,omitzero"`
}

// A Tally is how many problems there are of one kind.
type Tally struct {
	Kind     Kind     `json:"kind"`
	Severity Severity `json:"severity"`
	Count    int      `json:"count"`
}

// An Overview is a crawl in figures.
type Overview struct {
	Pages    int          `json:"pages"`
	Bytes    int          `json:"bytes"`
	MedianMs float64      `json:"medianMs"`
	P95Ms    float64      `json:"p95Ms"` // 95% of the responses took no longer.
	Verdicts []Bucket     `json:"verdicts"`
	Statuses []Bucket     `json:"statuses"`
	Types    []Bucket     `json:"types"`
	Depths   []Bucket     `json:"depths"`
	Times    []Bucket     `json:"times"`
	Slowest  []crawl.Page `json:"slowest"`
	Largest  []crawl.Page `json:"largest"`
}

// A Bucket is a count of pages, and the query that selects them.
type Bucket struct {
	Label string `json:"label"`
	Count int    `json:"count"`
	Query Query  `json:"query"`
}

// A Detail is what is known of one URL, apart from its body and its links.
type Detail struct {
	URL     string      `json:"url"`
	Page    *crawl.Page `json:"page,omitempty"` // Absent if it has not been requested.
	Headers []Header    `json:"headers"`
	Timing  *Timing     `json:"timing,omitempty"`
	Chain   []Stop      `json:"chain"`   // From this URL through its redirects. Empty if it has none.
	Path    []Stop      `json:"path"`    // The fewest clicks from a start to this URL. A long one keeps its first stop and its last ones.
	Skipped int         `json:"skipped"` // How many stops the path leaves out after its first.
	Stored  bool        `json:"stored"`  // Whether its body is.
}

// A Header is one line of a response's head.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Timing is how one visit's time was spent, in ms.
type Timing struct {
	Start int64   `json:"start"` // When the request was sent, since 1970.
	Wait  float64 `json:"wait"`  // In the queue.
	Fetch float64 `json:"fetch"`
	Parse float64 `json:"parse"`
}

// A Stop is a URL on the way to another, with its result if it has one.
type Stop struct {
	URL     string        `json:"url"`
	Verdict crawl.Verdict `json:"verdict,omitempty"`
	Status  int           `json:"status,omitempty"`
	Title   string        `json:"title,omitempty"`
}

// A LinkQuery takes a window of the links to or from a URL.
type LinkQuery struct {
	Window
	URL string `json:"url"`
}

// A Link is the URL at a link's other end, and how the link is written.
type Link struct {
	Source
	Verdict crawl.Verdict `json:"verdict,omitempty"` // Of the other end.
	Status  int           `json:"status,omitempty"`
}

// Links is a window of links.
type Links struct {
	Total int    `json:"total"`
	Rows  []Link `json:"rows"`
}

// Unchecked is a window of the external links that have not been checked.
type Unchecked struct {
	Total int       `json:"total"`
	Rows  []Outside `json:"rows"`
}

// Outside is a URL beyond the crawl's scope.
type Outside struct {
	URL  string `json:"url"`
	From string `json:"from"` // The page nearest the start that refers to it.
}

// Text is a stored body as it reads.
type Text struct {
	Text string `json:"text"`
	Cut  bool   `json:"cut"` // Only the first 4 MB are given.
}
