package scope

import (
	"fmt"
	"strings"

	"spinneret/core/weburl"
)

const (
	maxRepeats  = 3    // Of one path segment, or of one query parameter with its value.
	maxVariants = 1000 // Queries of one path that its own variants lead to.
	maxSegments = 40
)

// Traps recognises URL spaces that never end. The zero value is ready to use.
type Traps struct{ variants map[string]int }

// Check describes the trap that url is in, or returns "". from is the page that
// led to it. Call it once for each URL: it counts.
func (t *Traps) Check(url, from string) string {
	path, query := weburl.Path(url), weburl.Query(url)
	if strings.Count(path, "/") > maxSegments {
		return fmt.Sprintf("the path has more than %d segments", maxSegments)
	}
	if segment := repeated(path, "/"); segment != "" {
		return fmt.Sprintf("the path repeats the segment “%s”", segment)
	}
	if query == "" {
		return ""
	}
	if parameter := repeated(query, "&"); parameter != "" {
		return fmt.Sprintf("the query repeats “%s”", parameter)
	}
	// A listing may link to any number of /item?id=N. Only variants that breed are counted.
	page, _, _ := strings.Cut(url, "?")
	if !strings.HasPrefix(from, page+"?") {
		return ""
	}
	if t.variants == nil {
		t.variants = map[string]int{}
	}
	if t.variants[page]++; t.variants[page] > maxVariants {
		return fmt.Sprintf("%s has endless query variants (more than %d)", path, maxVariants)
	}
	return ""
}

// FarQuery describes the trap of paths that take turns to make new queries, or
// returns "". Unlike Check's, its answer changes if a shorter path turns up.
func FarQuery(url string, depth int) string {
	if depth > maxVariants && weburl.Query(url) != "" {
		return fmt.Sprintf("endless query variants lead more than %d links from the start", maxVariants)
	}
	return ""
}

func repeated(text, separator string) string {
	if strings.Count(text, separator) < maxRepeats {
		return ""
	}
	counts := make(map[string]int, 8)
	for part := range strings.SplitSeq(text, separator) {
		if counts[part]++; counts[part] > maxRepeats && part != "" {
			return part
		}
	}
	return ""
}
