package report

import (
	"fmt"
	"math"
	"slices"
	"time"

	"spinneret/core/crawl"
)

// Both sorts here pack a key and a position into one integer. Sorting integers
// calls no comparison function, and in wasm that call is most of a sort's cost.

func (r *Report) sort(ids []crawl.ID, by Sort, descending bool) error {
	var text func(*crawl.Node) string
	var number func(*crawl.Node) int
	types, verdicts := mediaTypes{}, Verdicts()
	switch by {
	case "":
		if descending {
			slices.Reverse(ids)
		}
		return nil
	case ByURL:
		text = func(n *crawl.Node) string { return n.URL }
	case ByTitle:
		text = func(n *crawl.Node) string { return Fold(n.Record.Title) }
	case ByType:
		text = func(n *crawl.Node) string { return types.of(n.Record) }
	case ByVerdict:
		number = func(n *crawl.Node) int { return slices.Index(verdicts, n.Record.Verdict) }
	case ByStatus:
		number = func(n *crawl.Node) int { return n.Record.Status }
	case ByDepth:
		number = func(n *crawl.Node) int { return int(n.Depth) }
	case ByBytes:
		number = func(n *crawl.Node) int { return n.Record.Size }
	case ByMs:
		number = func(n *crawl.Node) int { return int(n.Record.Timing.Fetch / (100 * time.Microsecond)) }
	default:
		return fmt.Errorf("query sort: expected one of %q, got %q", []Sort{ByURL, ByTitle, ByVerdict, ByStatus, ByType, ByDepth, ByBytes, ByMs}, by)
	}
	s := sorter{keys: make([]uint64, len(ids))}
	if descending {
		s.flip = math.MaxUint64 &^ positionMask
	}
	if text != nil {
		s.texts = make([]string, len(r.Nodes))
	}
	for i, id := range ids {
		if text != nil {
			s.texts[id], s.keys[i] = text(r.Nodes[id]), uint64(id)
		} else {
			s.keys[i] = s.pack(uint64(min(max(number(r.Nodes[id]), 0), maxKey)), uint64(id))
		}
	}
	if text != nil {
		s.byText(s.keys, 0)
	} else {
		slices.Sort(s.keys)
	}
	for i, key := range s.keys {
		ids[i] = crawl.ID(key & positionMask)
	}
	return nil
}

const (
	positionBits = 29 // As many as an edge has for an ID.
	positionMask = 1<<positionBits - 1
	maxKey       = 1<<(64-positionBits) - 1
)

type sorter struct {
	keys  []uint64
	texts []string // By ID.
	flip  uint64   // Inverts keys, for a descending order.
}

func (s *sorter) pack(key, id uint64) uint64 { return (key<<positionBits ^ s.flip) | id }

// byText sorts keys whose texts agree up to at: by the next four bytes that
// differ, and then each run of equals by the rest.
func (s *sorter) byText(keys []uint64, at int) {
	if len(keys) < 2 {
		return
	}
	shared := s.texts[keys[0]&positionMask][at:]
	for _, key := range keys[1:] {
		text, n := s.texts[key&positionMask][at:], 0
		for n < len(shared) && n < len(text) && shared[n] == text[n] {
			n++
		}
		shared = shared[:n]
	}
	at += len(shared)
	for i, key := range keys {
		text := s.texts[key&positionMask][at:]
		var chunk uint64
		for j := range min(len(text), 4) {
			chunk |= uint64(text[j]) << (24 - 8*j)
		}
		keys[i] = s.pack(chunk<<3|uint64(min(len(text), 5)), key&positionMask)
	}
	slices.Sort(keys)
	for len(keys) > 0 {
		n := 1
		for n < len(keys) && keys[n]>>positionBits == keys[0]>>positionBits {
			n++
		}
		if len(s.texts[keys[0]&positionMask]) > at+4 {
			s.byText(keys[:n], at+4)
		}
		keys = keys[n:]
	}
}
