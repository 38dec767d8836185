// Package fields picks named values out of a page with CSS selectors.
package fields

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A Set is a compiled list of fields. It is safe for concurrent use.
type Set struct{ fields []field }

type field struct {
	name      string
	selector  cascadia.SelectorGroup
	attribute string // Empty for the element's text.
}

// Compile reads a map from field name to "selector" or "selector@attribute".
func Compile(spec map[string]string) (*Set, error) {
	set := &Set{}
	for _, name := range slices.Sorted(maps.Keys(spec)) {
		if strings.TrimSpace(name) == "" {
			return nil, fmt.Errorf("the field with selector %q has no name", spec[name])
		}
		f, err := compileField(name, spec[name])
		if err != nil {
			return nil, fmt.Errorf("field %q has a bad selector %q: %w", name, spec[name], err)
		}
		set.fields = append(set.fields, f)
	}
	return set, nil
}

func compileField(name, text string) (f field, err error) {
	f.name = name
	if at := attributeMark(text); at >= 0 {
		text, f.attribute = text[:at], strings.TrimSpace(text[at+1:])
		if f.attribute == "" || strings.ContainsAny(f.attribute, " \t\n,\"'=/<>") {
			return f, errors.New("one attribute name must follow the @")
		}
	}
	if text = strings.TrimSpace(text); text == "" {
		return f, errors.New("it selects no element")
	}
	f.selector, err = cascadia.ParseGroup(text)
	return f, err
}

// attributeMark finds the first "@" that is not escaped, quoted or in brackets, or returns -1.
func attributeMark(text string) int {
	var quote byte
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '[' || c == '(':
			depth++
		case c == ']' || c == ')':
			depth--
		case c == '@' && depth == 0:
			return i
		}
	}
	return -1
}

// Extract returns each field's values in document order: an element's text on
// one line, or its attribute as written. Every field is present and not nil,
// even beside an error, which means that the page could not be made into a tree.
func (s *Set) Extract(utf8HTML []byte) (map[string][]string, error) {
	data := make(map[string][]string, len(s.fields))
	for _, f := range s.fields {
		data[f.name] = []string{}
	}
	// No script runs here, so what noscript holds is markup.
	root, err := html.ParseWithOptions(bytes.NewReader(utf8HTML), html.ParseOptionEnableScripting(false))
	if err != nil {
		return data, fmt.Errorf("cannot extract fields: %w", err)
	}
	emptyTemplates(root)
	for _, f := range s.fields {
		for _, element := range cascadia.QueryAll(root, f.selector) {
			if value, ok := f.value(element); ok {
				data[f.name] = append(data[f.name], value)
			}
		}
	}
	return data, nil
}

// emptyTemplates hides the contents of templates, as querySelectorAll does.
// A declarative shadow root is on the screen, so it stays.
func emptyTemplates(n *html.Node) {
	if n.DataAtom == atom.Template {
		if _, shown := attribute(n, "shadowrootmode"); !shown {
			n.FirstChild, n.LastChild = nil, nil
		}
	}
	for child := range n.ChildNodes() {
		emptyTemplates(child)
	}
}

func (f *field) value(element *html.Node) (string, bool) {
	if f.attribute != "" {
		return attribute(element, f.attribute)
	}
	var text strings.Builder
	writeText(&text, element)
	isSpace := func(r rune) bool { return strings.ContainsRune(" \t\n\f\r", r) }
	return strings.Join(strings.FieldsFunc(text.String(), isSpace), " "), true
}

func attribute(element *html.Node, name string) (string, bool) {
	for _, a := range element.Attr {
		if a.Namespace != "" {
			a.Key = a.Namespace + ":" + a.Key
		}
		if strings.EqualFold(a.Key, name) {
			return a.Val, true
		}
	}
	return "", false
}

// writeText leaves out scripts and styles, unless one is itself what was selected.
func writeText(text *strings.Builder, n *html.Node) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			text.WriteString(child.Data)
		case child.DataAtom == atom.Br:
			text.WriteByte(' ')
		case child.DataAtom != atom.Script && child.DataAtom != atom.Style:
			writeText(text, child)
		}
	}
}
