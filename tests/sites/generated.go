package sites

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"
)

// Generated is a site of any size, made up as it is asked for. Page i links to
// its children in a tree, so that all are reachable, and to random others.
type Generated struct {
	Pages int
	Links int // On each page. Half of them are the tree's, where there are children left.
	Words int // Of text on each page.
}

// Path returns the address of page i. Page 0 is the start.
func (Generated) Path(i int) string {
	if i == 0 {
		return "/"
	}
	return fmt.Sprintf("/section-%d/topic-%d/%d.html", i%37, i%11, i)
}

var words = strings.Fields("silk thread orb funnel spinneret weaver anchor radial spiral dragline moult burrow tension dew prey web the of and a")

// Body returns page i.
func (g Generated) Body(i int) []byte {
	random := rand.New(rand.NewPCG(uint64(i), 7))
	page := fmt.Appendf(nil, "<!doctype html>\n<meta charset=utf-8>\n<title>Page %d</title>\n<h1 id=top>Page %[1]d</h1>\n<ul>\n", i)
	branches := max(g.Links/2, 1)
	for k := range g.Links {
		to := i*branches + k + 1
		if k >= branches || to >= g.Pages {
			to = random.IntN(g.Pages)
		}
		page = fmt.Appendf(page, "<li><a href=\"%s\">About %s %d</a>\n", g.Path(to), words[to%len(words)], to)
	}
	page = append(page, "</ul>\n<p class=text>"...)
	for range g.Words {
		page = append(append(page, words[random.IntN(len(words))]...), ' ')
	}
	return page
}

func (g Generated) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	i, _ := strconv.Atoi(strings.TrimSuffix(path.Base(r.URL.Path), ".html"))
	if i < 0 || i >= g.Pages || g.Path(i) != r.URL.Path {
		http.NotFound(w, r)
		return
	}
	body := g.Body(i)
	w.Header().Set("Content-Type", "text/html")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body)
}

// Slow delays every answer of a site.
func Slow(latency time.Duration, site http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(latency)
		site.ServeHTTP(w, r)
	})
}

// CORS lets any page read a site.
func CORS(site http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		site.ServeHTTP(w, r)
	})
}
