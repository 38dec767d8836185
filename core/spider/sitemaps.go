package spider

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/sitemap"
	"spinneret/core/weburl"
)

// maxSitemapHops bounds how deep indexes and redirects lead, and so ends endless ones.
const maxSitemapHops = 6

// A sitemapTask makes a job read a sitemap. Sitemaps are not pages, but as jobs
// they get the same limits, delays and retries.
type sitemapTask struct {
	discover bool // Find the origin's sitemaps; the job's URL is the one to try if robots.txt names none.
	hops     int
}

func (f *frontier) findSitemaps(root string) {
	if f.Summary.Options.Sitemaps && !f.narrow {
		f.addSitemap(weburl.Origin(root)+"/sitemap.xml", sitemapTask{discover: true})
	}
}

func (f *frontier) addSitemap(url string, task sitemapTask) {
	if key := fmt.Sprint(task.discover, url); !f.sitemaps[key] && task.hops <= maxSitemapHops {
		f.sitemaps[key] = true
		j := f.newJob(url, crawl.None)
		j.sitemap, f.ready = &task, append(f.ready, j)
	}
}

func (j *job) discoverSitemaps(ctx context.Context, v *visit) {
	v.record.Verdict, v.listed = crawl.OK, []string{j.URL()}
	if file := j.robotsFile(ctx); file != nil && file.unavailable != "" && j.run.options.Robots {
		v.listed = nil
	} else if file != nil && file.rules != nil && len(file.rules.Sitemaps) > 0 {
		v.listed = file.rules.Sitemaps
	}
}

func (j *job) readSitemap(v *visit, body []byte) error {
	parsed, err := sitemap.Parse(body)
	v.listed = parsed.Sitemaps
	var resolver weburl.Resolver
	resolver.Reset(cmp.Or(v.landed, j.URL()), nil)
	for _, page := range parsed.Pages {
		if url, err := resolver.Resolve(page); err == nil {
			v.targets = append(v.targets, document.Target{URL: url.Href, Roles: document.Navigation})
		}
	}
	return err
}

func (f *frontier) recordSitemap(j *job, v *visit) {
	rec := v.record
	switch {
	case rec.Verdict == crawl.Redirect:
		v.listed, v.targets = []string{rec.Location}, nil
	case rec.Cause == crawl.TooLarge:
		f.run.notices.add(crawl.BadSitemap.Notice(j.URL() + " is larger than the limit of 50 MB"))
	case rec.Cause == crawl.Unreadable:
		f.run.notices.add(crawl.BadSitemap.Notice(j.URL() + ": " + rec.Detail))
	case rec.Cause != "":
		f.run.notices.add(crawl.BadSitemap.Notice(j.URL() + ": " + strings.TrimSuffix(rec.Cause.Words(rec.Detail), ".")))
	}
	for _, listed := range v.listed {
		if url, err := weburl.Resolve(j.URL(), listed); err == nil {
			f.addSitemap(url.Href, sitemapTask{hops: j.sitemap.hops + 1})
		}
	}
	for _, target := range v.targets {
		if f.scope.Contains(target.URL) {
			id := f.intern(target.URL)
			f.states[id].marks |= crawl.InSitemap
			f.move(id)
			f.reach(id, reach{parent: crawl.None})
		}
	}
}
