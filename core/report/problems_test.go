package report

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"spinneret/core/spider"
	"spinneret/core/spider/spidertest"
	"spinneret/core/store"
)

type site = spidertest.Site

const home = spidertest.Home

// brief writes each problem of these kinds as "kind url <- sources", in a fixed order.
func brief(t *testing.T, r *Report, kinds ...Kind) []string {
	t.Helper()
	var lines []string
	for _, p := range spidertest.Must(r.Problems(t.Context(), ProblemQuery{})) {
		urls := []string{spidertest.Short(p.URL)}
		for _, s := range p.Sources {
			urls = append(urls, spidertest.Short(s.URL))
		}
		if slices.Sort(urls[1:]); slices.Contains(kinds, p.Kind) {
			lines = append(lines, strings.TrimSpace(fmt.Sprint(p.Kind, " ", urls[0], " <- ", strings.Join(urls[1:], " "))))
		}
	}
	slices.Sort(lines)
	return lines
}

func links(targets ...string) (html string) {
	for _, target := range targets {
		html += fmt.Sprintf("<a href=%q>link</a>", target)
	}
	return html
}

func sitemapOf(targets ...string) string {
	return "200\ncontent-type: text/plain\n\n" + home + strings.Join(targets, "\n"+home)
}

func TestProblemsOfLinks(t *testing.T) {
	for name, c := range map[string]struct {
		site    site
		options string
		want    []string
	}{
		"a source is listed once": {
			site: site{"/": links("/a", "/dead", "/dead#x"), "/a": links("/dead")},
			want: []string{"broken /dead <- / /a"},
		},
		"a chain that ends broken belongs to the URL as linked": {
			site: site{"/": links("/old"), "/old": "301\nlocation: /mid", "/mid": "302\nlocation: /gone"},
			want: []string{"broken /old <- /"},
		},
		"a hop that is also linked is a problem of its own": {
			site: site{"/": links("/old", "/gone"), "/old": "301\nlocation: /gone"},
			want: []string{"broken /gone <- /", "broken /old <- /"},
		},
		"a loop, and a way into one": {
			site: site{"/": links("/p", "/in"), "/in": "302\nlocation: /q", "/p": "302\nlocation: /q", "/q": "302\nlocation: /p"},
			want: []string{"broken /in <- /", "broken /p <- /"},
		},
		"a broken start has no source": {site: site{"/": "301\nlocation: /gone"}, want: []string{"broken / <-"}},
		"refused and skipped are no problems": {
			site:    site{"/": links("/403", "/to403", "/no", "https://b.test/"), "/403": "403", "/to403": "301\nlocation: /403"},
			options: `{"exclude": ["*/no"]}`,
		},
		"one redirect is no chain": {
			site: site{"/": links("/1", "/2"), "/2": "301\nlocation: /1", "/1": "301\nlocation: /end", "/end": "end"},
			want: []string{"redirect-chain /2 <- /"},
		},
		"anchors": {
			site: site{
				"/":  links("#here", "#away", "/t#", "/t#Top", "/t#거미", "/t#ID", "/t#:~:text=x", "/t#/route", "/t#no") + "<p id=here>",
				"/t": `<p id="거미"><p id=id>` + links("/t#no"),
			},
			want: []string{"missing-anchor /#away <- /", "missing-anchor /t#ID <- /", "missing-anchor /t#no <- / /t"},
		},
		"anchors follow redirects, and a Location's fragment wins": {
			site: site{
				"/":     links("/old#yes", "/old#no", "/good#no", "/bad#yes", "/bad"),
				"/old":  "301\nlocation: /t",
				"/good": "301\nlocation: /t#yes",
				"/bad":  "301\nlocation: /t#no",
				"/t":    "<p id=yes>",
			},
			want: []string{"missing-anchor /bad <- /", "missing-anchor /bad#yes <- /", "missing-anchor /old#no <- /"},
		},
		"anchors are judged only in HTML that was read": {
			site: site{
				"/":               links("/f.pdf#page=2", "https://b.test/#x", "/dead#x") + `<img src="/#x">`,
				"/f.pdf":          "200\ncontent-type: application/pdf\n\nx",
				"https://b.test/": "elsewhere",
			},
			options: `{"external": true}`,
			want:    []string{"broken /dead <- /"},
		},
		"mixed content is what is loaded, not what is linked": {
			site: site{
				"/":      `<link rel=stylesheet href=/s.css><img src=http://b.test/i><iframe src=http://b.test/f></iframe>` + links("http://b.test/a"),
				"/s.css": "200\ncontent-type: text/css\n\na{background:url(http://b.test/i)}",
			},
			want: []string{"mixed-content http://b.test/f <- /", "mixed-content http://b.test/i <- / /s.css"},
		},
		"sitemaps": {
			site: site{
				"/sitemap.xml": sitemapOf("/", "/linked", "/moved", "/alone", "/dead"),
				"/":            links("/linked", "/old"), "/old": "301\nlocation: /moved", "/linked": "l", "/moved": "m", "/alone": links("/alone"),
			},
			options: `{"sitemaps": true}`,
			want:    []string{"broken /dead <-", "orphan /alone <-"},
		},
		"an unfinished crawl has no orphans": {
			site:    site{"/sitemap.xml": sitemapOf("/a", "/b", "/c"), "/": "home", "/a": "a", "/b": "b", "/c": links("/a")},
			options: `{"sitemaps": true, "maxPages": 2}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := brief(t, New(c.site.Crawl(t, c.options), nil), Broken, MissingAnchor, MixedContent, RedirectChain, Orphan)
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestProblemsOfPages(t *testing.T) {
	r := New(site{
		"/":  "<title>Home</title>" + links("/a", "/b", "/c", "/d", "/e.txt", "/x", "/y"),
		"/a": "<title>Same</title>a", "/b": "<title>Same</title>b", "/c": "<title>Same</title>b", "/d": "<title> </title>",
		"/e.txt": "200\ncontent-type: text/plain\n\n<title>Same</title>b",
	}.Crawl(t, ""), nil)
	want := []string{"duplicate-content /b <- /c", "duplicate-title /a <- /b /c", "missing-title /d <-"}
	if got := brief(t, r, MissingTitle, DuplicateTitle, DuplicateContent); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	wantTallies := []Tally{
		{Broken, Error, 2}, {MissingAnchor, Error, 0}, {MixedContent, Error, 0}, {RedirectChain, Advice, 0},
		{MissingTitle, Advice, 1}, {DuplicateTitle, Advice, 1}, {DuplicateContent, Advice, 1}, {Orphan, Advice, 0},
	}
	if got := spidertest.Must(r.Tallies(t.Context())); !slices.Equal(got, wantTallies) {
		t.Errorf("got %v", got)
	}
}

func TestSourcesSayWhereTheLinkIs(t *testing.T) {
	r := New(site{
		"/":  "<a href=/r>r</a>\n<a href=/r#fine>fine</a>\n<img src=/dead alt=Logo>\n<a href=/dead>again</a>\n<a href=/r#no>No</a>",
		"/r": "200\nrefresh: 0; url=/dead\n\n<p id=fine>",
	}.Crawl(t, ""), nil)
	got := spidertest.Must(r.Problems(t.Context(), ProblemQuery{Window: Window{Limit: new(2)}}))
	want := []Problem{
		{Broken, Error, home + "/dead", "The server answered with status 404.", 404,
			[]Source{{home + "/", "Logo", "img", 3, 1}, {home + "/r", "", "header", 0, 0}}, 2},
		{MissingAnchor, Error, home + "/r#no", "The page has no element with the id “no”.", 200,
			[]Source{{home + "/", "No", "a", 5, 0}}, 1},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	want[0].Sources = want[0].Sources[1:]
	if got := spidertest.Must(r.Problems(t.Context(), ProblemQuery{Kind: Broken, URL: home + "/dead", Sources: Window{Offset: 1}})); !reflect.DeepEqual(got, want[:1]) {
		t.Errorf("a window of sources: got %+v", got)
	}
}

func TestAReportFollowsARecheck(t *testing.T) {
	s := site{
		"/": "<title>1</title>" + links("/a", "/fine"), "/fine": "<title>2</title>",
		"/a": "<title>3</title>" + links("/dead", "/typo", "/t#x"), "/t": "<title>4</title>",
	}
	stored := new(store.Memory)
	r := New(s.Run(t, stored, spider.Task{ID: "c", Start: []string{home}}), nil)
	suspects := spidertest.Must(r.Suspects(t.Context()))
	if want := []string{home + "/a", home + "/dead", home + "/typo", home + "/t"}; !slices.Equal(suspects, want) {
		t.Fatalf("got %q", suspects)
	}
	s["/a"], s["/dead"], s["/t"] = "<title>3</title>"+links("/dead", "/t#x", "/t#y"), "<title>5</title>", "<title>4</title><p id=x>"
	s.Run(t, stored, spider.Task{ID: "c", Recheck: suspects, Narrow: true})
	if err := r.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	if got := brief(t, r, kinds()...); !slices.Equal(got, []string{"missing-anchor /t#y <- /a"}) {
		t.Errorf("got %q", got)
	}
}

func TestARecheckSeesALoopMendedAtItsFarEnd(t *testing.T) {
	s, stored := site{"/": links("/p"), "/p": "302\nlocation: /q", "/q": "302\nlocation: /p"}, new(store.Memory)
	suspects := spidertest.Must(New(s.Run(t, stored, spider.Task{ID: "c", Start: []string{home}}), nil).Suspects(t.Context()))
	s["/q"] = "mended"
	if got := brief(t, New(s.Run(t, stored, spider.Task{ID: "c", Recheck: suspects, Narrow: true}), nil), Broken); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestAnAbortedAnswerIsNotKept(t *testing.T) {
	r := New(site{"/": links("/dead")}.Crawl(t, ""), nil)
	ctx, abort := context.WithCancel(t.Context())
	abort()
	if _, err := r.Problems(ctx, ProblemQuery{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if got := brief(t, r, Broken); len(got) != 1 {
		t.Errorf("got %q", got)
	}
}
