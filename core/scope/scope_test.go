package scope

import (
	"fmt"
	"testing"

	"spinneret/core/crawl"
)

func TestContains(t *testing.T) {
	for _, c := range []struct {
		kind       crawl.Scope
		start, url string
		want       bool
	}{
		{crawl.Host, "http://a.test/x/y", "https://a.test/z", true},
		{crawl.Host, "http://a.test/", "http://a.test:81/", false},
		{crawl.Host, "http://a.test/", "http://www.a.test/", false},
		{crawl.Folder, "http://a.test/x/y", "https://a.test/x/z/w?q=/", true},
		{crawl.Folder, "http://a.test/x/", "http://a.test/xy/", false},
		{crawl.Folder, "http://a.test/x/", "http://a.test/?/x/", false},
		{crawl.Folder, "http://a.test/x/", "http://b.test/x/", false},
		{crawl.Subdomains, "http://www.a.test/", "http://docs.eu.a.test/", true},
		{crawl.Subdomains, "http://www.a.test/", "http://a.test/", true},
		{crawl.Subdomains, "http://a.test/", "http://nota.test/", false},
		{crawl.Subdomains, "http://a.test/", "http://b.a.test:81/", false},
		{crawl.Subdomains, "http://docs.a.test/", "http://a.test/", false},
		{crawl.Subdomains, "http://www.test/", "http://other.test/", false},
	} {
		s := New(c.kind)
		if s.Add(c.start); s.Contains(c.url) != c.want {
			t.Errorf("%s scope of %s contains %s: want %v", c.kind, c.start, c.url, c.want)
		}
	}
}

func TestGlobs(t *testing.T) {
	const url = "https://a.test/docs/v2/%EA%B1%B0%EB%AF%B8.pdf?dl=1"
	for pattern, want := range map[string]bool{
		"*.pdf": true, "/docs/*": true, "docs/*": true, "*/v2/*": true, "**/v2/**": true, "a.test/docs/*": true, "https://a.test/*": true,
		"*거미*": true, "*?dl=*": true, "/docs/v?/*": true, "/docs/**/v2/*": true,
		"/v2/*": false, "/docs": false, "*.pd": false, "http://a.test/*": false, "/a.test/*": false, "(.*)": false,
	} {
		globs, err := Compile([]string{pattern})
		if err != nil || (globs.Match(url) != "") != want {
			t.Errorf("%s: want a match to be %v (error %v)", pattern, want, err)
		}
	}
}

func TestTrapsStopWhatBreedsAndNotWhatIsListed(t *testing.T) {
	var traps Traps
	for url, want := range map[string]bool{
		"http://a.test/2020/01/01/01": false, "http://a.test/a/b/a/b/a/b/a/b": true, "http://a.test/////x": false,
		"http://a.test/?t=1&t=2&t=3&t=4&t=5": false, "http://a.test/?t=1&t=1&t=1&t=1": true,
	} {
		if got := traps.Check(url, "http://a.test/"); (got != "") != want {
			t.Errorf("%s: %q", url, got)
		}
	}
	if FarQuery("http://a.test/?n=1", maxVariants+1) == "" || FarQuery("http://a.test/1", maxVariants+1)+FarQuery("http://a.test/?n=1", maxVariants) != "" {
		t.Error("only a query past the limit is a trap")
	}
	for i := 1; i <= 2*maxVariants; i++ {
		if got := traps.Check(fmt.Sprint("http://a.test/item?id=", i), "http://a.test/list?page=2"); got != "" {
			t.Fatalf("listed item %d: %s", i, got)
		}
		if got := traps.Check(fmt.Sprint("http://a.test/cal?m=", i), "http://a.test/cal?m=0"); (got != "") != (i > maxVariants) {
			t.Fatalf("variant %d: %q", i, got)
		}
	}
}

func TestRisky(t *testing.T) {
	for target, want := range map[string]bool{
		"/logout": true, "/users/sign_out": true, "/a?action=log-out": true, "/deleteUser.php": true, "/posts/3/DELETE": true, "/LogOff": true,
		"/blog/outdoors": false, "/deleted-scenes": false, "/catalog/out": false, "/login": false,
	} {
		if got := Risky("http://delete.test" + target); (got != "") != want {
			t.Errorf("%s: %q", target, got)
		}
	}
}
