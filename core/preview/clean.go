package preview

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// The sandbox stops scripts and this policy stops requests. Cleaning removes
// what neither stops: connection hints, and links that a click would follow.
const policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'"

// linkStyle keeps links looking like links, for without an href they match no rule of the browser's.
const linkStyle = ":where(a[data-link]){color:LinkText;text-decoration:underline}"

var (
	plainName = regexp.MustCompile(`^[\w:-]+$`)
	tagStart  = regexp.MustCompile(`<([a-zA-Z/!?])`)
)

// clean makes n's descendants harmless. Elements go by name in any namespace,
// and no text that is written raw can open a tag, so the result is harmless
// even where a browser builds a different tree from it.
func (in *inliner) clean(n *html.Node) {
	for _, child := range slices.Collect(n.ChildNodes()) {
		if child.Type == html.CommentNode || child.Type == html.ElementNode && !in.cleanElement(child) {
			n.RemoveChild(child)
		}
	}
}

// cleanElement reports whether the element may stay.
func (in *inliner) cleanElement(n *html.Node) bool {
	switch strings.ToLower(n.Data) {
	case "script", "meta", "base", "iframe", "frame", "frameset", "fencedframe", "portal", "object", "embed", "applet",
		"noembed", "noframes", "track", "set", "animate": // The last two can give an SVG link an href.
		return false
	case "link":
		rel := strings.Fields(strings.ToLower(attribute(n, "rel")))
		number, stored := strings.CutPrefix(attribute(n, "href"), ticketPrefix)
		if !stored || !slices.Contains(rel, "stylesheet") || slices.Contains(rel, "alternate") {
			return false
		}
		in.makeStyle(n, in.sheet(number))
		return true
	case "style":
		var css strings.Builder
		for child := range n.ChildNodes() {
			if child.Type == html.TextNode {
				css.WriteString(child.Data)
			}
		}
		in.makeStyle(n, in.imports(css.String()))
		return true
	case "xmp", "plaintext":
		n.Data = "pre"
	case "noscript": // Its text would be written raw.
		in.clean(n)
		for _, child := range slices.Collect(n.ChildNodes()) {
			n.RemoveChild(child)
			n.Parent.InsertBefore(child, n)
		}
		return false
	}
	in.cleanAttributes(n)
	in.clean(n)
	if n.Data == "head" && n.Namespace == "" {
		style := &html.Node{Type: html.ElementNode}
		in.makeStyle(style, linkStyle)
		n.InsertBefore(style, n.FirstChild)
		n.InsertBefore(&html.Node{Type: html.ElementNode, Data: "meta", Attr: []html.Attribute{
			{Key: "http-equiv", Val: "Content-Security-Policy"}, {Key: "content", Val: policy},
		}}, style)
	}
	return true
}

func (in *inliner) makeStyle(n *html.Node, css string) {
	n.Data, n.FirstChild, n.LastChild = "style", nil, nil
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key != "media" })
	n.AppendChild(&html.Node{Type: html.TextNode, Data: in.files(tagStart.ReplaceAllString(css, `\3c $1`))})
}

func (in *inliner) cleanAttributes(n *html.Node) {
	var kept []html.Attribute
	for _, a := range n.Attr {
		if n.Data == "a" && a.Key == "href" {
			kept = append(kept, html.Attribute{Key: "data-link"})
		} else if mayKeep(n, a) {
			a.Val = in.files(a.Val)
			kept = append(kept, a)
		}
	}
	n.Attr = kept
}

func mayKeep(n *html.Node, a html.Attribute) bool {
	inline := strings.HasPrefix(a.Val, ticketPrefix) || strings.HasPrefix(a.Val, "data:")
	switch name := strings.ToLower(a.Key); name {
	case "href", "xlink:href":
		return n.Namespace == "svg" && n.Data != "a" && n.Data != "area" && (inline || strings.HasPrefix(a.Val, "#"))
	case "src":
		return inline && (n.Data == "img" || n.Data == "input")
	case "poster", "background":
		return inline
	case "srcset": // One size of an image is enough.
		return inline && n.Data == "img" && !strings.HasPrefix(attribute(n, "src"), ticketPrefix)
	case "action", "formaction", "ping", "autofocus", "attributionsrc":
		return false
	default:
		return !strings.HasPrefix(name, "on") && plainName.MatchString(name)
	}
}

func attribute(n *html.Node, name string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}
