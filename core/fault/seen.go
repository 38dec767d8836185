package fault

// A Frontier is told the links on a page, and returns those to visit. The start
// pages are the links of the page "". It is for one goroutine at a time.
type Frontier func(page string, links []string) (next []string)

// FollowAll has no memory.
func FollowAll(int) Frontier {
	return func(_ string, links []string) []string {
		return links // BUG: most have been visited already.
	}
}

// FollowUnseen marks a URL when it is queued. Once it has been
// downloaded is too late: other pages have queued it by then.
func FollowUnseen(int) Frontier {
	seen := map[string]bool{}
	return func(_ string, links []string) (next []string) {
		for _, link := range links {
			if !seen[link] { // FIX: test and mark in one step.
				seen[link] = true
				next = append(next, link)
			}
		}
		return next
	}
}
