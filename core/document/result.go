// Package document reads a fetched page or stylesheet as a browser would, and
// gives its links, anchors and title.
//
// A page is decoded, skimmed down to the markup that counts, and tokenized by
// x/net/html. No tree is built, except for fields. Its references are resolved
// last, when its base is known. Rewrite makes the same pass without the skim.
package document

// A Role says what a link's target is to the page.
type Role uint8

// A target that a page uses in several ways has several roles.
const (
	// Navigation leads to another document: a, area, a frame, a meta refresh, link rel=next.
	Navigation Role = 1 << iota
	// Asset is loaded as part of the page: a stylesheet, script, image, font or medium.
	Asset
	// Fragment marks a navigation link with a fragment that should name an anchor.
	Fragment
)

// Input is one response to read.
type Input struct {
	URL         string // The URL that answered, in canonical form.
	ContentType string // The header as sent, with any charset.
	Body        []byte
	Fields      map[string]string // Field name to "selector" or "selector@attribute".
}

// A Target is one http(s) URL that a document refers to.
type Target struct {
	URL   string // Canonical, with no fragment and no credentials.
	Roles Role
}

// Result is what the spider needs to know about a document.
type Result struct {
	Title    string
	Targets  []Target // Distinct, in order of first use.
	NoFollow bool     // A robots meta element says so.
	NoIndex  bool     // Likewise.
	Shell    bool     // Scripts, but no link within the site and next to no text: the page is drawn by JavaScript.
	Data     map[string][]string
	// Outline is an encoded Outline. The spider stores it unread, for reports.
	Outline []byte
}

// Outline is what reports need to know about a document.
type Outline struct {
	Links   []Link   // Every use of a target, in source order.
	Anchors []string // Ids, and the names of a elements.
}

// A Link is one use of a target.
type Link struct {
	Target   int    // Index into Result.Targets.
	Role     Role   // Navigation or Asset, with Fragment where Fragment is one to check.
	Fragment string // As in the resolved URL, without the "#".
	Element  string // Such as "a" or "img", or "css" inside a stylesheet.
	Text     string // The link's text or alt text, on one line and cut short.
	Line     int    // From 1.
}
