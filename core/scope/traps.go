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
// led to it, at depth hops from the start. Call it once for each URL: it counts.
func (t *Traps) Check(url, from string, depth int) string {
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
	if strings.HasPrefix(from, page+"?") {
		if t.variants == nil {
			t.variants = map[string]int{}
		}
		t.variants[page]++
	} else if depth <= maxVariants {
		return ""
	}
	if t.variants[page] > maxVariants || depth > maxVariants {
		return fmt.Sprintf("%s has endless query variants (more than %d)", path, maxVariants)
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
