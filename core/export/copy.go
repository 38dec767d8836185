package export

import (
	"bytes"
	"context"
	"io"
	"strings"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/export/filename"
	"spinneret/core/weburl"
)

// writeCopy writes the offline copy: a file for each body, with links that work from file://.
func (e *Export) writeCopy(ctx context.Context, out io.Writer) error {
	ids := e.where(e.withAssets(e.pages), hasBody)
	files, zip := e.nameFiles(ids, ""), newArchive(out)
	err := e.eachBody(ctx, ids, func(id crawl.ID, b body) error {
		rec := e.Nodes[id].Record
		if rec.Kind != document.Other {
			b.Payload = held(files.rewrite(id, b.data))
		}
		return zip.add(files.names[id], e.fetched(rec), isPacked(rec.ContentType), b)
	})
	if err != nil {
		return err
	}
	return zip.Close()
}

// withAssets returns the pages and all that they load, so that a filtered copy still renders.
func (e *Export) withAssets(pages []crawl.ID) []crawl.ID {
	var all []crawl.ID
	seen := make([]bool, len(e.Nodes))
	add := func(id crawl.ID) {
		if !seen[id] && e.Nodes[id].Record != nil {
			seen[id], all = true, append(all, id)
		}
	}
	for _, id := range pages {
		add(id)
	}
	for i := 0; i < len(all); i++ {
		for _, edge := range e.Nodes[all[i]].Record.Edges {
			if edge.Roles()&document.Asset != 0 {
				add(e.End(edge.To()))
			}
		}
	}
	return all
}

// A fileSet is the files of one copy.
type fileSet struct {
	*crawl.Graph
	names []string // By ID; empty for a node that is not in the copy.
}

// nameFiles names the files for some nodes. If convert is set, it is their extension.
func (e *Export) nameFiles(ids []crawl.ID, convert string) fileSet {
	files := make([]filename.File, len(ids))
	for i, id := range ids {
		n := e.Nodes[id]
		files[i] = filename.File{URL: n.URL, Extensions: filename.Extensions(n.Record.ContentType), Convert: convert}
		if n.Record.Kind == document.HTML && len(files[i].Extensions) == 0 { // It was known by its look.
			files[i].Extensions = filename.Extensions("text/html")
		}
	}
	set := fileSet{&e.Graph, make([]string, len(e.Nodes))}
	for i, name := range filename.Assign(files) {
		set.names[ids[i]] = name
	}
	return set
}

// rewrite points a document's links at the files of the copy, or else at the web.
func (s fileSet) rewrite(id crawl.ID, data []byte) []byte {
	n, references := s.Nodes[id], map[crawl.ID]string{}
	in := document.Input{URL: n.URL, ContentType: n.Record.ContentType, Body: data}
	return document.Rewrite(in, func(url weburl.URL, link document.Link) (string, bool) {
		to, fragment := s.land(url)
		switch {
		case to == id && link.Element == "a":
			return "#" + fragment, true
		case to != crawl.None:
			if references[to] == "" {
				references[to] = filename.Reference(s.names[id], s.names[to])
			}
			return withFragment(references[to], fragment), true
		case (link.Element == "script" || link.Element == "link") && weburl.Host(url.Href) != weburl.Host(n.URL) && bytes.Contains(data, []byte(url.Href)):
			return "", false // It is absolute as written, and while it stays on the web it keeps its integrity.
		}
		return withFragment(url.Href, url.Fragment), true
	})
}

// land follows a URL's redirects to a file of the copy, or to None. As in a
// browser, a Location's fragment overrides the link's.
func (s fileSet) land(url weburl.URL) (_ crawl.ID, fragment string) {
	id, known := s.Lookup(url.Href)
	if !known {
		return crawl.None, ""
	}
	if fragment = url.Fragment; s.Nodes[id].RedirectsTo() != crawl.None {
		for _, id = range s.Chain(id) {
			if rec := s.Nodes[id].Record; rec != nil && strings.Contains(rec.Location, "#") {
				_, fragment, _ = strings.Cut(rec.Location, "#")
			}
		}
	}
	if s.names[id] == "" {
		return crawl.None, ""
	}
	return id, fragment
}

func withFragment(url, fragment string) string {
	if fragment == "" {
		return url
	}
	return url + "#" + fragment
}
