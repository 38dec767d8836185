package pattern

import "spinneret/core/crawl"

// Named returns a pattern and its limit per host at concurrency n, or nil.
func Named(name crawl.Pattern, n int) (run Pattern, perHost int) {
	switch name {
	case crawl.Sequential:
		return Sequential, n
	case crawl.Parallel:
		return Parallel, crawl.MaxConcurrency
	case crawl.Limited:
		return Limited, crawl.MaxConcurrency
	case crawl.Queue:
		return Queue, n
	case crawl.CSP:
		return CSP, n
	case crawl.Actor:
		return Actor, n
	}
	return nil, 0
}
