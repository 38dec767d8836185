package document

import (
	"errors"

	"spinneret/core/weburl"
)

// maxTargetBytes stops a small page with a long base and many links from filling the memory.
const maxTargetBytes = 128 << 20

// ErrTooManyLinks reports a document whose distinct links are too much to hold.
var ErrTooManyLinks = errors.New("the page's links are over the limit of 128 MB in all")

// A targetSet numbers a document's distinct targets.
type targetSet struct {
	list  []Target
	index map[string]int // By reference and by URL: a URL is a reference to itself.
	size  int            // Of every URL resolved.

	// Tables of contents link to one page many times running.
	lastRef    string
	lastTarget int
}

func (s *targetSet) reset() {
	// Clearing a map takes as long as its largest page needed, and growing one takes longer.
	const worthKeeping = 512
	if s.index == nil || len(s.index) > worthKeeping {
		s.index = map[string]int{}
	}
	clear(s.index)
	clear(s.list)
	*s = targetSet{list: s.list[:0], index: s.index}
}

// find returns the number of the target that ref leads to, or -1.
func (s *targetSet) find(ref string, resolver *weburl.Resolver) int {
	if ref == "" || ref != s.lastRef {
		s.lastRef, s.lastTarget = ref, s.lookup(ref, resolver)
	}
	return s.lastTarget
}

func (s *targetSet) lookup(ref string, resolver *weburl.Resolver) int {
	if i, ok := s.index[ref]; ok {
		return i
	}
	u, err := resolver.Resolve(ref)
	if err != nil {
		return -1
	}
	s.size += len(u.Href)
	i, ok := s.index[u.Href]
	if ok {
		// Most targets are linked once, so a reference earns its entry by coming again.
		s.index[ref] = i
		return i
	}
	s.index[u.Href] = len(s.list)
	s.list = append(s.list, Target{URL: u.Href})
	return len(s.list) - 1
}
