package main

import (
	"bytes"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	reference = regexp.MustCompile(`(?:href=|src=|url\(|@import )"([^"]*)"`)
	title     = regexp.MustCompile(`<title>(.*)</title>`)
)

func built(t *testing.T) map[string][]byte {
	files, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestEveryRunWritesTheSameBytes(t *testing.T) {
	if !maps.EqualFunc(built(t), built(t), bytes.Equal) {
		t.Error("two runs differ")
	}
}

func TestLinksStayInsideReachEverythingAndBreakOnlyOnPurpose(t *testing.T) {
	files := built(t)
	reached, broken := []string{"index.html"}, map[string]bool{}
	for i := 0; i < len(reached); i++ {
		base := url.URL{Path: "/prefix/" + reached[i]}
		for _, match := range reference.FindAllSubmatch(files[reached[i]], -1) {
			target, err := base.Parse(string(match[1]))
			if err != nil {
				t.Fatal(err)
			}
			name, inside := strings.CutPrefix(target.Path, "/prefix/")
			if !inside || target.Host != "" || strings.HasSuffix(name, "index.html") {
				t.Errorf("%s links to %s", reached[i], match[1])
			}
			if strings.HasSuffix(target.Path, "/") {
				name += "index.html"
			}
			switch {
			case files[name] == nil:
				broken[name] = true
			case target.Fragment != "" && !bytes.Contains(files[name], []byte(`id="`+target.Fragment+`"`)):
				broken[name+"#"+target.Fragment] = true
			case !slices.Contains(reached, name):
				reached = append(reached, name)
			}
		}
	}
	want := []string{
		"basics/checklist.pdf", "basics/glossary.html#stabilimentum", "basics/silk.html#ballooning",
		"families/wolf-spiders/marbled-wolf-spider.html", "images/spindle-crag-map.png", "places/old-silk-mill.html",
	}
	if got := slices.Sorted(maps.Keys(broken)); !slices.Equal(got, want) {
		t.Errorf("broken: %q", got)
	}
	if len(reached) != len(files) {
		t.Errorf("%d of %d files are reached", len(reached), len(files))
	}
}

func TestTitlesAreWrongOnlyOnPurpose(t *testing.T) {
	files, titled := built(t), map[string][]string{}
	for name, content := range files {
		if strings.HasSuffix(name, ".html") {
			text := string(title.Find(content))
			titled[text] = append(titled[text], name)
		}
	}
	var wrong []string
	for text, names := range titled {
		if text == "" || len(names) > 1 {
			wrong = append(wrong, names...)
		}
	}
	slices.Sort(wrong)
	want := []string{"basics/glossary.html", "basics/index.html", "basics/silk.html", "basics/watching-print.html", "basics/watching.html"}
	if !slices.Equal(wrong, want) || !bytes.Equal(files[want[3]], files[want[4]]) {
		t.Errorf("missing or repeated titles: %q", wrong)
	}
}
