// Package search finds words in the text of a crawl's stored pages.
package search

import "spinneret/core/report"

// A Query asks for the pages that have all of some words, in any case. A word
// may be part of a longer one, as a Korean noun is before its particle. Words in
// double quotes must be together.
type Query struct {
	report.Window
	Text string `json:"text"`
}

// Hits is a window of the pages that match, best first.
type Hits struct {
	Total    int   `json:"total"`
	Searched int   `json:"searched"` // How many pages have text to search.
	Rows     []Hit `json:"rows"`
}

// A Hit is one page that matches.
type Hit struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Count   int    `json:"count"` // How often the words occur.
	Snippet []Part `json:"snippet"`
}

// A Part is a stretch of plain text in a snippet.
type Part struct {
	Text  string `json:"text"`
	Match bool   `json:"match,omitempty"`
}
