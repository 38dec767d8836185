// Colly crawls a site with Colly, 32 requests at a time and keeping nothing, and
// prints how many milliseconds that took.
//
//	colly [-tuned] URL
package main

import (
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gocolly/colly/v2"
)

func main() {
	const concurrency = 32
	tuned := flag.Bool("tuned", false, "keep every connection open, and not only Go's default of two")
	flag.Parse()
	start, err := url.Parse(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	c := colly.NewCollector(colly.Async(), colly.AllowedDomains(start.Hostname()))
	if *tuned {
		c.WithTransport(&http.Transport{MaxIdleConnsPerHost: concurrency})
	}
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
