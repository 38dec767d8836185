// Package sitegraph reduces a crawl of any size to a graph that is small enough to read.
package sitegraph

import "spinneret/core/crawl"

// A Query chooses the part of a site to map.
type Query struct {
	Folder string `json:"folder,omitempty"` // What the URLs start with. By default, all of them.
	Limit  int    `json:"limit,omitempty"`  // The most nodes. Default 250.
}

// A Graph is pages and groups of pages, each joined to the one from which it is first reached.
type Graph struct {
	Pages int    `json:"pages"`
	Nodes []Node `json:"nodes"`
}

// Kind is what a node stands for.
type Kind string

// The kinds. The rest are the pages of a folder for which there was no room.
const (
	Page   Kind = "page"
	Folder Kind = "folder"
	Rest   Kind = "rest"
)

// A Node is a page or a group.
type Node struct {
	Kind     Kind                  `json:"kind"`
	URL      string                `json:"url"` // Of the page, or what the group's URLs start with.
	Label    string                `json:"label"`
	Pages    int                   `json:"pages"`
	Verdicts map[crawl.Verdict]int `json:"verdicts"`
	Parent   int                   `json:"parent"` // An index into the nodes, or -1.
}
