package document

import (
	"bytes"
	"errors"
	"maps"

	"golang.org/x/text/encoding"

	"spinneret/core/robots"
	"spinneret/core/weburl"
)

// A Reader reads one document after another, reusing its buffers. It is not
// safe for concurrent use.
type Reader struct {
	skimmer  skimmer
	page     page
	resolver weburl.Resolver
	targets  targetSet
	outline  outlineWriter

	spec   map[string]string
	fields extractor // Compiled from spec.

	readsEverything bool // Turns the skim off, for Rewrite and for tests to compare with.
}

type extractor interface {
	Extract(html []byte) (map[string][]string, error)
}

// NewReader returns a Reader with empty buffers.
func NewReader() *Reader { return &Reader{} }

// Read finds a document's links, anchors, title and fields. Any bytes are a
// document, so it fails only if Input.Fields does not compile, or with
// ErrTooManyLinks or ErrSlim. The result shares no memory with the body or the
// Reader, and is empty for a response of kind Other.
func (r *Reader) Read(in Input) (Result, error) {
	if err := r.compile(in.Fields); err != nil {
		return Result{}, err
	}
	kind := KindOf(in.ContentType, in.Body)
	if kind == Other {
		return Result{}, nil
	}
	d := decode(in.ContentType, in.Body)
	if d.name == missingEncoding {
		return Result{}, ErrSlim
	}
	text := d.text
	r.scan(text, kind, in.ContentType)
	r.outline.reset(r.page.elements)
	targets, err := r.resolve(in.URL, text, d.queries(kind), func(i int, link *Link) {
		r.outline.link(link, r.page.references[i].element)
	})
	if err != nil {
		return Result{}, err
	}
	result := Result{Title: string(endWords(r.page.title, maxTitle)), Targets: targets}
	for _, anchor := range r.page.anchors {
		r.outline.anchor(r.page.strings[anchor.start:anchor.end])
	}
	result.Outline = r.outline.finish()
	result.NoFollow, result.NoIndex = robots.Directives(r.page.directives)
	result.Shell = r.isShell(in.URL, text)
	if kind == HTML && r.fields != nil {
		// A page nested too deeply for a tree has empty fields, and keeps its links.
		result.Data, _ = r.fields.Extract(text)
	}
	return result, nil
}

func (r *Reader) compile(spec map[string]string) error {
	if len(spec) == 0 {
		r.spec, r.fields = nil, nil
	} else if !maps.Equal(spec, r.spec) {
		set, err := compileFields(spec)
		if err != nil {
			return err
		}
		r.spec, r.fields = maps.Clone(spec), set
	}
	return nil
}

// scan fills r.page from a decoded document.
func (r *Reader) scan(text []byte, kind Kind, contentType string) {
	r.page.reset()
	if kind == CSS {
		r.page.readCSS(text)
		return
	}
	if xml := isXHTML(contentType); xml || r.readsEverything {
		r.page.tokens.reset(text, xml)
	} else {
		r.skimmer.skim(text)
		r.page.tokens.reset(r.skimmer.out, false)
		r.page.tokens.notes, r.page.tokens.texts = r.skimmer.notes, r.skimmer.texts
		r.page.source, r.page.repeats, r.page.repeatTexts = text, r.skimmer.repeats.list, r.skimmer.repeats.texts
	}
	r.page.readHTML()
}

// resolve turns the page's references into links. It calls visit, with the
// index of the reference, for each that leads to an http(s) URL.
func (r *Reader) resolve(url string, text []byte, queries encoding.Encoding, visit func(int, *Link)) ([]Target, error) {
	p := &r.page
	r.setBase(url, queries)
	r.targets.reset()
	var (
		strings       = string(p.strings)
		targets       = &r.targets
		link          Link
		line, counted = 1, 0
	)
	for i := range p.references {
		ref := &p.references[i]
		rest, fragment := weburl.CutFragment(strings[ref.ref.start:ref.ref.end])
		target := targets.find(rest, &r.resolver)
		if targets.size > maxTargetBytes {
			return nil, ErrTooManyLinks
		}
		if target < 0 {
			continue
		}
		line, counted = line+countLines(text[counted:ref.offset]), ref.offset
		link = Link{
			Target: target, Role: ref.role, Fragment: fragment, Element: p.elements[ref.element],
			Text: strings[ref.text.start:ref.text.end], Line: line + ref.below,
		}
		if link.Role == Navigation && namesAnchor(fragment) {
			link.Role |= Fragment
		}
		targets.list[target].Roles |= link.Role
		visit(i, &link)
	}
	return append([]Target(nil), targets.list...), nil
}

func (r *Reader) setBase(url string, queries encoding.Encoding) {
	r.resolver.Reset(url, queries)
	if !r.page.hasBase {
		return
	}
	href := bytes.TrimLeft(r.page.base, spaces)
	switch base, err := r.resolver.Resolve(string(href)); {
	case err == nil:
		r.resolver.Reset(base.Href, queries)
	case errors.Is(err, weburl.ErrScheme) && !hasPrefixFold(href, "data:") && !hasPrefixFold(href, "javascript:"):
		r.resolver.Reset("", queries) // Under ftp: or file:, no relative link is http.
	}
}
