package crawl

import (
	"time"

	"spinneret/core/document"
)

// An ID is a URL's index in its graph, in order of discovery.
type ID int32

// None is the ID of no node.
const None ID = -1

// A Graph is every URL that a crawl has seen, and what it learned of each.
type Graph struct {
	Nodes []*Node
	ids   map[string]ID
}

// A Node is one URL.
type Node struct {
	URL string
	Place
	// Record is nil until the URL has a result; only then is it a page. A stored
	// record is replaced, never changed, so its address identifies its version.
	Record *Record
}

// A Place is how the crawl reaches a URL.
type Place struct {
	Depth  int32 // Fewest link hops from a start; -1 if it is only mentioned by pages that are not followed.
	Parent ID    // The node before it on such a path; None at a start.
	Marks  Marks
}

// Marks are facts about a URL's part in the crawl.
type Marks uint8

// The marks.
const (
	Start     Marks = 1 << iota // The user gave it.
	Root                        // A start's redirects end here, so it sets the scope.
	InSitemap                   // A sitemap lists it.
)

// An Edge is a reference to a node, with the roles in which it is used. An edge
// with no role is a redirect.
type Edge uint32

// NewEdge returns an edge to a node.
func NewEdge(to ID, roles document.Role) Edge { return Edge(to)<<3 | Edge(roles&7) }

// To returns the edge's target.
func (e Edge) To() ID { return ID(e >> 3) }

// Roles returns what the target is to the edge's source.
func (e Edge) Roles() document.Role { return document.Role(e & 7) }

// A Record is the result of requesting one URL, or of deciding not to.
type Record struct {
	Verdict     Verdict
	Status      int
	Cause       Cause
	Detail      string // Completes the cause's sentence.
	Location    string // Where a redirect leads, absolute and with its fragment.
	ContentType string
	Title       string
	Size        int    // Of the decoded body, stored or not, if known.
	Hash        uint64 // Of a stored body.
	Kind        document.Kind
	Flags       Flags
	Timing      Timing
	Data        map[string][]string
	// Edges[i] is target i of the page's outline. A Refresh header adds one more.
	Edges []Edge
	Body  Ref // Set with HasBody. Only the bodies of 2xx answers are stored.
	Note  Ref // Empty if no response was seen.
}

// Flags are facts about a record.
type Flags uint16

// The flags.
const (
	HasBody    Flags = 1 << iota
	External         // Out of scope, and only checked.
	Unchanged        // The same content as in an earlier crawl.
	Unfollowed       // The page says nofollow.
	Unindexed        // The page says noindex.
	EmptyShell       // The page is drawn by JavaScript.
	SetCookie        // The answer set a cookie.
)

// Timing is when each stage of a visit happened.
type Timing struct {
	Start time.Time     // When the last attempt was sent. Zero if none was.
	Wait  time.Duration // From being found to Start.
	Fetch time.Duration // From Start to the last byte.
	Parse time.Duration // From the last byte to being recorded.
}

// A Ref locates bytes in the notes or the bodies of a batch.
type Ref struct{ Seq, Offset, Size int }

// Lookup finds a canonical URL.
func (g *Graph) Lookup(url string) (ID, bool) {
	id, ok := g.ids[url]
	return id, ok
}

func (g *Graph) add(url string) ID {
	if g.ids == nil {
		g.ids = map[string]ID{}
	}
	id := ID(len(g.Nodes))
	g.Nodes, g.ids[url] = append(g.Nodes, &Node{URL: url, Place: Place{Depth: -1, Parent: None}}), id
	return id
}

// RedirectsTo returns the node that n redirects to, or None.
func (n *Node) RedirectsTo() ID {
	if r := n.Record; r != nil && len(r.Edges) == 1 && r.Edges[0].Roles() == 0 {
		return r.Edges[0].To()
	}
	return None
}

// Chain returns id and the nodes that its redirects lead through. The last one
// is the first that is not a working redirect, or that would repeat.
func (g *Graph) Chain(id ID) []ID {
	chain := []ID{id}
	for {
		n := g.Nodes[id]
		if id = n.RedirectsTo(); id == None || n.Record.Verdict != Redirect {
			return chain
		}
		for _, seen := range chain {
			if seen == id {
				return chain
			}
		}
		chain = append(chain, id)
	}
}

// Page returns the public form of a node that has a record.
func (n *Node) Page() Page {
	r := n.Record
	return Page{
		URL: n.URL, Depth: int(max(n.Depth, 0)), Status: r.Status, Verdict: r.Verdict, Cause: r.Cause, Reason: r.Cause.Words(r.Detail),
		Location: r.Location, ContentType: r.ContentType, Bytes: r.Size, Title: r.Title, Data: r.Data,
		Ms: float64(r.Timing.Fetch/(100*time.Microsecond)) / 10, External: r.Flags&External != 0, Unchanged: r.Flags&Unchanged != 0,
	}
}

// Describe copies in what a parser found, other than links.
func (rec *Record) Describe(result document.Result) {
	rec.Title, rec.Data = result.Title, result.Data
	if result.NoFollow {
		rec.Flags |= Unfollowed
	}
	if result.NoIndex {
		rec.Flags |= Unindexed
	}
	if result.Shell {
		rec.Flags |= EmptyShell
	}
}
