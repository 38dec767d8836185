package document

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html/atom"
	"pgregory.net/rapid"
)

// soup draws markup from pieces chosen to land in every state of the tokenizer.
func soup() *rapid.Generator[string] {
	names := append([]string{
		"a", "a", "a", "A", "b", "p", "br", "span", "img", "base", "meta", "link", "noscript", "use", "g", "foreignObject",
		"desc", "mi", "svg", "svg", "input", "td", "Script", "titles", "x\x00", "x\uFFFD", "area", "object",
	}, notableElements[:]...)
	keys := slices.Concat(notableAttributes, qualifiers[:], []string{"href", "href", "style", "style", "HREF", "xlink:href", "class", "=", "ids", "a<b"})
	values := []string{
		"", "=", "=x", "=y/", `="/p#f"`, " = 'q r'", `="a>b"`, `='<a href=z>'`, `="url(u)"`, `="rgb(0)"`, `='Image-Set("w")'`, `="url&#40;v)"`, "=\"\n\"",
		"=refresh", "='0;url=r'", "=robots", "=none", "=stylesheet", "=image", `="`, `="x"'`,
	}
	scraps := []string{
		"text", " ", "\n", "\r\n", "\x00", "é", "<", ">", "/", "</", "</>", "<!", "<?", "&am", "p;", "&amp;", "&", "#65;", `"`, "'",
		"<!--", "-->", "--!>", "-", "!", "<![CDATA[", "]]>", "<!doctype html>", "a{b:url(c)}", "@import 'i';", "</a>", "<a href=l>", "<a href=l>", `<span class="`, `">`, "</code>",
		`<a href="r">`, `<a href="r#f">`, `<a class=c href="r#g"> x <code class="c">y</code></a>`, `<a href="r"></a>`, "<a href=\"r#\r&lt\">z</a>",
		strings.Repeat("long ", 20),
	}
	piece := rapid.Custom(func(t *rapid.T) string {
		pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "pick") }
		tag := pick("<", "<", "</", "", "")
		if tag == "" {
			return pick(scraps...)
		}
		tag += pick(names...)
		for range rapid.IntRange(0, 3).Draw(t, "attributes") {
			tag += pick(" ", " ", "\n", "/", "") + pick(keys...) + pick(values...)
		}
		return tag + pick(">", ">", ">", "/>", " />", "")
	})
	return rapid.Map(rapid.SliceOfN(piece, 10, 60), func(pieces []string) string { return strings.Join(pieces, "") })
}

type failer interface{ Fatalf(string, ...any) }

func checkSkim(t failer, quick *Reader, body string) {
	in := Input{URL: pageURL, ContentType: "text/html", Body: []byte(body)}
	got, _ := quick.Read(in)
	if want, _ := (&Reader{readsEverything: true}).Read(in); !reflect.DeepEqual(got, want) {
		t.Fatalf("page %q\nskim %q\n got %#v\nwant %#v", body, quick.skimmer.out, got, want)
	}
}

func TestSkimChangesNothing(t *testing.T) {
	reader, pages := NewReader(), soup()
	for seed := range 5000 {
		checkSkim(t, reader, pages.Example(seed))
	}
}

func FuzzSkim(f *testing.F) {
	for seed := range 50 {
		f.Add(soup().Example(seed))
	}
	f.Fuzz(func(t *testing.T, body string) { checkSkim(t, NewReader(), body) })
}

func TestSkimDropsWhatSaysNothing(t *testing.T) {
	const page = `<!doctype html><p class=x>Prose <b style="color:red">here</b><script>1<2</script>` +
		`<a class=c href=one title=t><code>O</code>ne</a>, <a href=two>Two</a><h2 class=c id=h>Heading</h2>`
	const want = `<script></script><a href=one><a href=two></a><h2 id=h>`
	var k skimmer
	if k.skim([]byte(page)); string(k.out) != want || string(k.texts) != "OneTwo" {
		t.Errorf("got %s with texts %s, want %s", k.out, k.texts, want)
	}
}

func TestARepeatedLinkGoesRoundTheTokenizer(t *testing.T) {
	var k skimmer
	k.skim([]byte(`<a href="p#1">One</a><a href="p#2">Two</a><a href="p#3" id=i>Three</a>`))
	if want := `<a href="p#1"><a href="p#3" id=i>`; string(k.out) != want || string(k.repeats.texts) != "Two" {
		t.Errorf("got %s and %s", k.out, k.repeats.texts)
	}
}

func TestMachineStopsAtEveryNotableName(t *testing.T) {
	var tags []string
	for _, name := range notableElements {
		if a := atom.Lookup([]byte(name)); !hasRawText(a) && a != atom.Svg && a != atom.Math && a != atom.Template {
			t.Errorf("%s need not stop the machine", name)
		}
		tags = append(tags, "<"+name+">")
	}
	for _, name := range notableAttributes {
		tags = append(tags, "<p class=c "+name+"=v>")
	}
	for _, tag := range tags {
		for lead := range 2 * block {
			page := strings.Repeat(".", lead) + "<b>" + strings.ToUpper(tag) + strings.Repeat("<i>", block)
			if got := dullMarkup.skip([]byte(page), 0); got != lead+len("<b>") {
				t.Fatalf("stopped at %d in %s", got, page)
			}
		}
	}
}
