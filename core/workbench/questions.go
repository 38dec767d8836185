package workbench

import (
	"context"

	"spinneret/core/compare"
	"spinneret/core/search"
)

// Search looks for words in a crawl's pages.
func (s *Shelf) Search(ctx context.Context, id string, q search.Query, progress func(done, total int)) (search.Hits, error) {
	return Ask(ctx, s, id, func(d *Desk) (search.Hits, error) {
		s.searching.Lock()
		defer s.searching.Unlock()
		if s.indexed != d.Report {
			s.indexed, s.index = d.Report, search.Index{}
		}
		return s.index.Search(ctx, d.Report, q, progress)
	})
}

// Compare lists the changes from one crawl to another.
func (s *Shelf) Compare(ctx context.Context, before, after string, q compare.Query) (compare.Comparison, error) {
	// Taking turns in one order keeps two opposite comparisons from waiting for each other.
	return Ask(ctx, s, min(before, after), func(a *Desk) (compare.Comparison, error) {
		if before == after {
			return compare.Compare(ctx, a.Report, a.Report, q)
		}
		return Ask(ctx, s, max(before, after), func(b *Desk) (compare.Comparison, error) {
			if before > after {
				a, b = b, a
			}
			return compare.Compare(ctx, a.Report, b.Report, q)
		})
	})
}
