package pattern

import "spinneret/core/crawl"

// Named returns a pattern and its limit per host at concurrency n, or nil.
func Named(name crawl.Pattern, n int) (run Pattern, perHost int) {
	if name == crawl.Queue {
		return Queue, n
	}
	return nil, 0
}
