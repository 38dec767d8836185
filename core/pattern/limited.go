package pattern

import (
	"context"

	"spinneret/core/flow"
)

// Limited visits at most n of each page's links at once. Every page has a limit
// of its own, so the total grows with each level: n, then n², then n³.
func Limited(ctx context.Context, links []Job, n int) error {
	// Each level uses the crawl's context and not its parent's. Cancelling a
	// chain of contexts takes a stack as deep as the site.
	return flow.EachLimit(ctx, links, n, func(_ context.Context, job Job) error {
		return Limited(ctx, Visit(ctx, job), n)
	})
}
