// Package pattern holds the ways to schedule a spider. They all run the same
// steps on each URL, and differ only in what runs when.
package pattern

import "context"

// A Job is one URL to visit. Its steps are called once each, in order, from any
// goroutine. Once ctx has ended they return at once and find nothing. After a
// panic, Parse may be called again, and Fetch after another WhenPolite.
type Job interface {
	URL() string
	// WhenPolite calls start, which must not block, as soon as the URL's host may
	// be asked: maybe before it returns, and never if the crawl stops first. The
	// job then holds one of the host's places until Fetch returns.
	WhenPolite(start func())
	// Fetch downloads the URL. A failure is a result like any other.
	Fetch(ctx context.Context)
	// Parse finds the links in what was downloaded.
	Parse(ctx context.Context)
	// Record stores the result and returns the jobs that follow from it: the
	// links that no other page has claimed, or this job again for a retry.
	Record(ctx context.Context) []Job
}

// A Pattern visits the start jobs and all that follow from them, with n as its
// concurrency. It returns when none is left or ctx has ended, and not before
// its goroutines have. An error is a fault of the program, never of a URL.
type Pattern func(ctx context.Context, start []Job, n int) error
