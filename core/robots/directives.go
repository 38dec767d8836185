package robots

import "strings"

// Directives reads the values of X-Robots-Tag headers or robots meta elements.
// Within one value, what follows "name:" applies only to the crawler of that name.
func Directives(values []string) (noFollow, noIndex bool) {
	for _, value := range values {
		applies := true
		for item := range strings.SplitSeq(strings.ToLower(value), ",") {
			if name, rest, found := strings.Cut(item, ":"); found && isAgentName(strings.TrimSpace(name)) {
				name = strings.TrimSpace(name)
				applies, item = name == Agent || name == "*" || name == "robots", rest
			}
			if !applies || strings.Contains(item, ":") { // In "max-image-preview: none", none is a setting.
				continue
			}
			for word := range strings.FieldsSeq(strings.ReplaceAll(item, ";", " ")) {
				noFollow = noFollow || word == "nofollow" || word == "none"
				noIndex = noIndex || word == "noindex" || word == "none"
			}
		}
	}
	return noFollow, noIndex
}

// isAgentName tells a crawler's name from a directive that takes a value, and from part of a date.
func isAgentName(name string) bool {
	return name != "unavailable_after" && !strings.HasPrefix(name, "max-") && !strings.Contains(name, " ")
}
