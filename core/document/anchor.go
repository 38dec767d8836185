package document

import (
	"strings"

	"spinneret/core/weburl"
)

// textDirective starts the part of a fragment that is for the browser, not the page.
const textDirective = ":~:"

// HasAnchor reports whether a link with this fragment lands somewhere in a page
// with these anchors. As in the HTML standard, the fragment is tried as written
// and then percent-decoded. One that needs no anchor always lands.
func HasAnchor(anchors map[string]struct{}, fragment string) bool {
	if !namesAnchor(fragment) {
		return true
	}
	fragment, _, _ = strings.Cut(fragment, textDirective)
	if _, ok := anchors[fragment]; ok {
		return true
	}
	_, ok := anchors[weburl.Unescape(fragment)]
	return ok
}

// namesAnchor is false for the top of the page, a text fragment, and a script's "#/" or "#!" route.
func namesAnchor(fragment string) bool {
	if fragment == "" || fragment[0] == '/' || fragment[0] == '!' {
		return false
	}
	if c := fragment[0]; c|0x20 != 't' && c != '%' && c != ':' {
		return true
	}
	fragment, _, _ = strings.Cut(fragment, textDirective)
	return fragment != "" && !strings.EqualFold(weburl.Unescape(fragment), "top")
}
