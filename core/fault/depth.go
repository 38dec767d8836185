package fault

// FirstPathWins gives a page the depth at which it was first seen.
func FirstPathWins(limit int) Frontier {
	depths := map[string]int{"": -1}
	return func(page string, links []string) (next []string) {
		depth := depths[page] + 1
		for _, link := range links {
			if _, seen := depths[link]; seen || depth > limit {
				continue // BUG: this path may be the shorter.
			}
			depths[link] = depth
			next = append(next, link)
		}
		return next
	}
}

// ShortestPathWins passes a shorter path on through the links that it
// remembers, so no page is downloaded twice.
func ShortestPathWins(limit int) Frontier {
	depths, known := map[string]int{"": -1}, map[string][]string{}
	var follow Frontier
	follow = func(page string, links []string) (next []string) {
		known[page] = links
		depth := depths[page] + 1
		for _, link := range links {
			best, seen := depths[link]
			if !seen && depth <= limit {
				depths[link] = depth
				next = append(next, link)
			} else if seen && depth < best { // FIX: look again from there.
				depths[link] = depth
				next = append(next, follow(link, known[link])...)
			}
		}
		return next
	}
	return follow
}
