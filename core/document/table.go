package document

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// A source is an attribute that holds URLs.
type source struct {
	element   atom.Atom
	attribute string
	syntax    syntax
	role      Role
}

// htmlSources is every place in HTML, but for the style attribute and element,
// from which a browser loads a URL or to which a click leads. Forms are not
// here, because a crawler must never submit one.
var htmlSources = [...]source{
	{atom.A, "href", oneURL, Navigation},
	{atom.Img, "src", oneURL, Asset},
	{atom.Img, "srcset", srcset, Asset},
	{atom.Link, "href", oneURL, byCondition},
	{atom.Link, "imagesrcset", srcset, byCondition},
	{atom.Script, "src", oneURL, Asset},
	{atom.Meta, "content", refresh, byCondition},
	{atom.Area, "href", oneURL, Navigation},
	{atom.Iframe, "src", oneURL, Navigation},
	{atom.Frame, "src", oneURL, Navigation},
	{atom.Source, "src", oneURL, Asset},
	{atom.Source, "srcset", srcset, Asset},
	{atom.Video, "src", oneURL, Asset},
	{atom.Video, "poster", oneURL, Asset},
	{atom.Audio, "src", oneURL, Asset},
	{atom.Track, "src", oneURL, Asset},
	{atom.Embed, "src", oneURL, Asset},
	{atom.Object, "data", oneURL, Asset},
	{atom.Input, "src", oneURL, byCondition},
	{atom.Image, "src", oneURL, Asset}, // The HTML parser reads image as img.
	{atom.Body, "background", oneURL, Asset},
	{atom.Table, "background", oneURL, Asset},
	{atom.Tr, "background", oneURL, Asset},
	{atom.Td, "background", oneURL, Asset},
	{atom.Th, "background", oneURL, Asset},
}

// byCondition stands for a role that the element's other attributes decide.
const byCondition Role = 0

// linksIn says how to read one of a tag's attributes. The role is 0 if it holds no link.
func (t *tag) linksIn(attribute []byte) (syntax, Role) {
	if string(attribute) == "style" {
		return styles, Asset
	}
	if t.foreign {
		if string(attribute) == "href" || string(attribute) == "xlink:href" && !t.has("href") {
			return oneURL, svgRole(t.name)
		}
		return oneURL, 0
	}
	for i := range htmlSources {
		if s := &htmlSources[i]; s.element == t.atom && s.attribute == string(attribute) {
			if s.role == byCondition {
				return s.syntax, t.conditionalRole()
			}
			return s.syntax, s.role
		}
	}
	return oneURL, 0
}

func svgRole(element []byte) Role {
	switch string(element) {
	case "a":
		return Navigation
	case "use", "image", "feimage", "script":
		return Asset
	}
	return 0
}

func (t *tag) conditionalRole() Role {
	switch {
	case t.atom == atom.Link:
		return relRole(t.get("rel"))
	case t.atom == atom.Meta && equalFold(t.get("http-equiv"), "refresh"):
		return Navigation
	case t.atom == atom.Input && equalFold(t.get("type"), "image"):
		return Asset
	}
	return 0
}

// relRole knows the relations that name a file or a page. The others are hints
// (preconnect, dns-prefetch, prefetch, prerender), or name an endpoint or a
// vocabulary (pingback, profile), and fetching those would report false faults.
func relRole(rel []byte) (role Role) {
	for word := range bytes.FieldsSeq(bytes.ToLower(rel)) {
		switch string(word) {
		case "stylesheet", "icon", "apple-touch-icon", "apple-touch-icon-precomposed", "apple-touch-startup-image",
			"mask-icon", "manifest", "preload", "modulepreload":
			return Asset
		case "alternate", "canonical", "amphtml", "next", "prev", "previous", "first", "last", "up", "top", "start", "home",
			"index", "contents", "toc", "chapter", "section", "subsection", "appendix", "glossary", "search", "help",
			"author", "license", "copyright", "privacy-policy", "terms-of-service":
			role = Navigation
		}
	}
	return role
}
