// Command demo writes the demo site, a field guide to the spiders of an invented
// valley, into the folder that it is given. Every run writes the same bytes.
//
// The site has faults on purpose, for a crawl to find: about.html lists them.
package main

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"os"
	"path/filepath"
	"strings"
)

//go:embed *.tmpl *.css
var sources embed.FS

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: demo OUTDIR")
		os.Exit(2)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func write(dir string) error {
	files, err := build()
	if err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// A page is what a template is given. Path ends in a slash, or is empty, for a
// folder's own page.
type page struct {
	Path, Title string
	template    string
	Item        any
	*guide
}

// Root is the relative link to the top of the site.
func (p page) Root() string {
	if depth := strings.Count(p.Path, "/"); depth > 0 {
		return strings.Repeat("../", depth)
	}
	return "./"
}

// Korean reports whether the page is in Korean.
func (p page) Korean() bool { return strings.HasPrefix(p.Path, "ko/") }

func (g *guide) pages() (pages []page) {
	add := func(path, title, template string, item any) {
		pages = append(pages, page{path, title, template, item, g})
	}
	add("", "A field guide to the spiders of Gossamer Vale", "home", nil)
	add("about.html", "About this guide", "about", nil)
	add("families/", "Families", "families", nil)
	add("places/", "Places", "places", nil)
	add("year/", "The spider’s year", "year", nil)
	add("basics/", "Basics", "basics", nil)
	add("basics/anatomy.html", "Anatomy", "anatomy", nil)
	add("basics/silk.html", "Basics", "silk", nil) // Its title repeats the folder's.
	add("basics/glossary.html", "", "glossary", nil)
	add("basics/watching.html", "Watching spiders", "watching", nil)
	add("basics/watching-print.html", "Watching spiders", "watching", nil) // The same bytes again.
	add("ko/", "거미줄 골짜기 거미 도감", "ko-home", nil)
	add("ko/관찰-안내.html", "거미 관찰 안내", "ko-watching", nil)
	for _, f := range g.Families {
		add(f.Path(), f.Name, "family", f)
		add(f.KoreanPath(), f.Korean+"과", "ko-family", f)
	}
	for _, s := range g.Species {
		add(s.Path(), s.Name(), "species", s)
	}
	for _, p := range g.Places {
		add(p.Path(), p.Name, "place", p)
	}
	for _, m := range g.Months {
		add(m.Path(), m.Name+" in the vale", "month", m)
	}
	return pages
}

// build returns every file of the site by its path.
func build() (map[string][]byte, error) {
	templates, err := template.ParseFS(sources, "*.tmpl")
	if err != nil {
		return nil, err
	}
	g := newGuide()
	files := map[string][]byte{"images/web.svg": []byte(web())}
	for _, name := range []string{"site.css", "colours.css"} {
		if files["css/"+name], err = sources.ReadFile(name); err != nil {
			return nil, err
		}
	}
	for i, f := range g.Families {
		files[f.Image()] = []byte(f.Species[i].Drawing())
	}
	for _, h := range habitats {
		if files[h.Image()], err = h.landscape(); err != nil {
			return nil, err
		}
	}
	for _, p := range g.pages() {
		var out bytes.Buffer
		for _, part := range []string{"top", p.template, "bottom"} {
			if err := templates.ExecuteTemplate(&out, part, p); err != nil {
				return nil, err
			}
		}
		name := p.Path
		if !strings.HasSuffix(name, ".html") {
			name += "index.html"
		}
		files[name] = out.Bytes()
	}
	return files, nil
}
