// Colly crawls a site with Colly, 32 requests at a time and keeping nothing, and
// prints how many milliseconds that took.
package main

import (
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/gocolly/colly/v2"
)

func main() {
	const concurrency = 32
	start, err := url.Parse(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	c := colly.NewCollector(colly.Async(), colly.AllowedDomains(start.Hostname()))
	// Go's default of two idle connections would make it dial again and again.
	c.WithTransport(&http.Transport{MaxIdleConnsPerHost: concurrency})
	if err := c.Limit(&colly.LimitRule{DomainGlob: "*", Parallelism: concurrency}); err != nil {
		log.Fatal(err)
	}
	c.OnHTML("a[href]", func(e *colly.HTMLElement) {
		link, _, _ := strings.Cut(e.Attr("href"), "#")
		_ = e.Request.Visit(link) // It fails for every link that is already visited or off the site.
	})
	began := time.Now()
	if err := c.Visit(start.String()); err != nil {
		log.Fatal(err)
	}
	c.Wait()
	fmt.Println(time.Since(began).Seconds() * 1000)
}
