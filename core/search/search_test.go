package search

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"spinneret/core/report"
	"spinneret/core/spider"
	"spinneret/core/spider/spidertest"
	"spinneret/core/store"
)

// show writes each hit as its URL and its snippet, with the matches in brackets.
func show(hits Hits) string {
	var out strings.Builder
	for _, hit := range hits.Rows {
		fmt.Fprintf(&out, "%s: ", spidertest.Short(hit.URL))
		for _, part := range hit.Snippet {
			if part.Match {
				part.Text = "[" + part.Text + "]"
			}
			out.WriteString(part.Text)
		}
		out.WriteString("\n")
	}
	return strings.TrimSpace(out.String())
}

func TestSearch(t *testing.T) {
	r := report.New(spidertest.Site{
		"/": `<title>Home</title><a href=/ko></a><a href=/silk></a><a href=/long></a><a href=/t.txt></a><p>Silk, silk and
			more <b>SI</b>LK.<p>ÉCOLE &amp; co&shy;op<script>hidden</script><style>hidden</style><template>hidden</template><!-- hidden --><noscript><i>plain</i></noscript>`,
		"/ko":    "200\ncontent-type: text/html; charset=euc-kr\n\n\xb0\xc5\xb9\xcc\xb4\xc2",
		"/silk":  "<title>Silk</title><td>strong</td><td>thread</td>",
		"/long":  strings.Repeat("before ", 50) + "needle" + strings.Repeat(" after", 50),
		"/t.txt": "200\ncontent-type: text/plain\n\na <tag>",
	}.Crawl(t, ""), nil)
	var index Index
	for text, want := range map[string]string{
		"silk":            "/silk: [Silk] strong thread\n/: [Silk], [silk] and more [SILK]. ÉCOLE & coop plain",
		"école  COOP":     "/: Silk, silk and more SILK. [ÉCOLE] & [coop] plain",
		"“and more”":      "/: Silk, silk [and more] SILK. ÉCOLE & coop plain",
		`"more and"`:      "",
		"거미":              "/ko: [거미]는",
		"\u1100\u1165":    "/ko: [거]미는",
		"<tag>":           "/t.txt: a [<tag>]",
		"hidden":          "",
		"<i>":             "",
		"strongthread":    "",
		"strong nowhere":  "",
		"needle":          "/long: …" + strings.Repeat("before ", 11) + "[needle]" + strings.Repeat(" after", 33) + "…",
		`"strong thread"`: "/silk: [strong thread]",
	} {
		if got := show(spidertest.Must(index.Search(t.Context(), r, Query{Text: text}, func(int, int) {}))); got != want {
			t.Errorf("%s:\n got %q\nwant %q", text, got, want)
		}
	}
	if _, err := index.Search(t.Context(), r, Query{Text: ` "" `}, nil); err == nil {
		t.Error("a search for nothing must say so")
	}
}

func TestLaterSearchesReadOnlyWhatChanged(t *testing.T) {
	site, stored := spidertest.Site{"/": "<a href=/a>word</a>", "/a": "old"}, new(store.Memory)
	r := report.New(site.Run(t, stored, spider.Task{ID: "c", Start: []string{spidertest.Home}}), nil)
	var index Index
	search := func(text string) string {
		read := 0
		hits := spidertest.Must(index.Search(t.Context(), r, Query{Text: text}, func(int, int) { read++ }))
		return fmt.Sprint(read, " read, ", show(hits))
	}
	first, second := search("old"), search("word")
	site["/a"] = "new"
	site.Run(t, stored, spider.Task{ID: "c", Recheck: []string{spidertest.Home + "/a"}, Narrow: true})
	if err := r.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	got := strings.Join([]string{first, second, search("new"), search("old")}, "; ")
	if want := "2 read, /a: [old]; 0 read, /: [word]; 1 read, /a: [new]; 0 read, "; got != want {
		t.Errorf("got %q", got)
	}
}

func TestASnippetIsWholeCharactersOfItsText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		var source string
		for range 1 + random.IntN(300) {
			source += []string{"a", "B", "É", "거", "😀", "거미", " "}[random.IntN(6+len(source)%2)]
		}
		source = strings.Join(strings.Fields(source), " ")
		runes := []rune(source)
		at := random.IntN(len(runes))
		terms := parse(string(runes[at:min(at+6, len(runes))]))
		if len(terms) == 0 {
			continue
		}
		whole, matched := "", false
		for _, part := range snippet(fold([]byte(source)), terms, random.IntN(len(source)+5)) {
			whole, matched = whole+part.Text, matched || part.Match
		}
		if !matched || !utf8.ValidString(whole) || !strings.Contains(source, strings.Trim(whole, "…")) {
			t.Fatalf("%q in %q: got %q", terms, source, whole)
		}
	}
}
