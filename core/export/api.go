// Package export writes a stored crawl out as a file: an offline copy, a web
// archive, a table, Markdown or a sitemap. Each is streamed, so that memory does
// not grow with the bodies.
package export

import "spinneret/core/report"

// Format is a kind of file.
type Format string

// The formats.
const (
	CSV      Format = "csv"
	JSONL    Format = "jsonl"
	ZIP      Format = "zip"
	WARC     Format = "warc"
	Markdown Format = "markdown"
	Sitemap  Format = "sitemap"
)

// Table is what the rows of a CSV or JSON Lines file are.
type Table string

// The tables.
const (
	Pages    Table = "pages"
	Problems Table = "problems"
	Links    Table = "links"
	Fields   Table = "fields"
)

// Options say what goes into an export.
type Options struct {
	Table Table         `json:"table,omitempty"` // For "csv" and "jsonl". Default "pages".
	Query *report.Query `json:"query,omitempty"` // Export only these pages. Not for "warc".
	Kind  report.Kind   `json:"kind,omitempty"`  // For the table "problems": only this kind.
}

// A Request is one export of one crawl.
type Request struct {
	Options
	ID     string `json:"id"`
	Format Format `json:"format"`
}

// A Label is what a file should be saved as.
type Label struct {
	Name string `json:"name"`
	Type string `json:"type"` // The media type.
}

// Progress is how far an export or an import has got. Only the ratio has a meaning.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}
