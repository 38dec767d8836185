// Package scope holds the rules that judge a URL by its spelling alone: whether
// it belongs to the site, matches a glob, or looks like a trap or a risk.
package scope

import (
	"strings"

	"spinneret/core/crawl"
	"spinneret/core/weburl"
)

// A Scope is the part of the web that a crawl follows links through.
type Scope struct {
	kind  crawl.Scope
	hosts map[string]bool
	roots map[string]bool // Hosts, parent domains or host-and-folder prefixes, by kind.
}

// New returns a scope that contains nothing yet.
func New(kind crawl.Scope) *Scope { return &Scope{kind, map[string]bool{}, map[string]bool{}} }

// Add widens the scope around a start URL, and reports whether that changed it.
func (s *Scope) Add(url string) bool {
	root := weburl.Host(url)
	s.hosts[root] = true
	switch s.kind {
	case crawl.Folder:
		path := weburl.Path(url)
		root += path[:strings.LastIndexByte(path, '/')+1]
	case crawl.Subdomains:
		if parent, ok := strings.CutPrefix(root, "www."); ok && strings.Contains(parent, ".") {
			root = parent
		}
	}
	if s.roots[root] {
		return false
	}
	s.roots[root] = true
	return true
}

// Contains reports whether pages at url are followed.
func (s *Scope) Contains(url string) bool {
	host := weburl.Host(url)
	if s.kind != crawl.Folder {
		return s.HasHost(host)
	}
	if !s.hosts[host] {
		return false
	}
	_, rest, _ := strings.Cut(url, "://")
	for i := range len(host) + len(weburl.Path(url)) {
		if rest[i] == '/' && s.roots[rest[:i+1]] {
			return true
		}
	}
	return false
}

// HasHost reports whether any part of a host, given as name and port, is in scope.
func (s *Scope) HasHost(host string) bool {
	if s.kind != crawl.Subdomains {
		return s.hosts[host]
	}
	for more := true; more; _, host, more = strings.Cut(host, ".") {
		if s.roots[host] {
			return true
		}
	}
	return false
}
