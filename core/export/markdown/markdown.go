// Package markdown turns the main content of a page into Markdown.
package markdown

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A Converter converts one page after another.
type Converter struct {
	library *converter.Converter

	landmarks []cascadia.Selector // Where pages put their main content, the surest first.
	clutter   cascadia.Selector   // Never content.
	furniture cascadia.Selector   // Not content, unless it is inside some.
	menus     cascadia.Selector   // Not content, if they are mostly links: a restaurant has a menu too.
	sections  cascadia.Selector
}

// New returns a converter to CommonMark, with GitHub's tables and strikethrough.
func New() *Converter {
	tables := table.NewTablePlugin(
		table.WithHeaderPromotion(true), table.WithSkipEmptyRows(true),
		table.WithNewlineBehavior(table.NewlineBehaviorPreserve), table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal))
	c := &Converter{
		library: converter.NewConverter(converter.WithPlugins(
			base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false)), strikethrough.NewStrikethroughPlugin(), tables)),
		clutter: cascadia.MustCompile(`nav, [role=navigation], [role=search], [hidden]:not([hidden=until-found]), template, dialog, svg, select,
			a.headerlink, .navheader, .navfooter`),
		furniture: cascadia.MustCompile(`header, footer, aside, [role=banner], [role=contentinfo], [role=complementary], #header, #footer`),
		menus:     cascadia.MustCompile("#nav, #menu, #sidebar, .nav, .navbar, .menu, .sidebar, .breadcrumb, .breadcrumbs"),
		sections:  cascadia.MustCompile("article, section"),
	}
	for _, tag := range []string{"sup", "sub"} {
		c.library.Register.RendererFor(tag, converter.TagTypeInline, keepTag, converter.PriorityEarly)
	}
	c.library.Register.RendererFor("a", converter.TagTypeInline, dropScriptLink, converter.PriorityEarly)
	for _, landmark := range []string{"main:not([hidden])", "[role=main]", "article", "#main, #main-content", "#content"} {
		c.landmarks = append(c.landmarks, cascadia.MustCompile(landmark))
	}
	return c
}

// keepTag is for what Markdown cannot say. Without its tag, 2<sup>48</sup> would read 248.
func keepTag(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	_, _ = w.WriteString("<" + n.Data + ">")
	ctx.RenderChildNodes(ctx, w, n)
	_, _ = w.WriteString("</" + n.Data + ">")
	return converter.RenderSuccess
}

// dropScriptLink leaves only the text of a link that would run code.
func dropScriptLink(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	for _, a := range n.Attr {
		if a.Key == "href" && strings.HasPrefix(strings.ToLower(strings.Join(strings.Fields(a.Val), "")), "javascript:") {
			ctx.RenderChildNodes(ctx, w, n)
			return converter.RenderSuccess
		}
	}
	return converter.RenderTryNext
}

// Convert returns a page, which is in UTF-8, under front matter with its title and URL.
func (c *Converter) Convert(url, title string, page []byte) ([]byte, error) {
	root, err := html.Parse(bytes.NewReader(bytes.TrimPrefix(page, []byte("\ufeff"))))
	if err != nil {
		root = flatten(page)
	}
	text, err := c.library.ConvertNode(c.mainContent(root))
	// Go's escapes in a quoted string are also YAML's.
	return fmt.Appendf(nil, "---\ntitle: %s\nurl: %q\n---\n\n%s\n", strconv.QuoteToGraphic(title), url, text), err
}

// mainContent returns the one element that the page marks as its content, or else
// the whole page without its header, footer and sidebars.
func (c *Converter) mainContent(root *html.Node) *html.Node {
	remove(root, c.clutter, nil)
	for _, landmark := range c.landmarks {
		if found := landmark.MatchAll(root); len(found) == 1 && found[0].FirstChild != nil {
			page := &html.Node{Type: html.DocumentNode}
			found[0].Parent.RemoveChild(found[0])
			page.AppendChild(found[0])
			return page
		}
	}
	remove(root, func(n *html.Node) bool { return c.furniture(n) || c.menus(n) && isMostlyLinks(n) }, c.sections)
	return root
}

func isMostlyLinks(n *html.Node) bool {
	all, linked := textLength(n), 0
	for inner := range n.Descendants() {
		if inner.DataAtom == atom.A {
			linked += textLength(inner)
		}
	}
	return linked*3 >= all*2
}

func textLength(n *html.Node) (length int) {
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			length += len(strings.TrimSpace(inner.Data))
		}
	}
	return length
}

// remove takes out the elements that match unwanted, but for those inside one that matches shelter.
func remove(n *html.Node, unwanted, shelter cascadia.Selector) {
	for child := n.FirstChild; child != nil; {
		next := child.NextSibling
		switch {
		case child.Type != html.ElementNode:
		case unwanted(child):
			n.RemoveChild(child)
		case shelter == nil || !shelter(child):
			remove(child, unwanted, shelter)
		}
		child = next
	}
}

// flatten gives the bare text of a page that is nested too deeply to be a tree.
func flatten(page []byte) *html.Node {
	root, inside := &html.Node{Type: html.DocumentNode}, atom.Atom(0)
	for z := html.NewTokenizer(bytes.NewReader(page)); z.Next() != html.ErrorToken; {
		token := z.Token()
		if token.Type == html.TextToken && inside != atom.Script && inside != atom.Style && inside != atom.Title {
			root.AppendChild(&html.Node{Type: html.TextNode, Data: token.Data + " "})
		}
		if inside = 0; token.Type == html.StartTagToken {
			inside = token.DataAtom
		}
	}
	return root
}
