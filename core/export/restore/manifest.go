package restore

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"spinneret/core/crawl"
	"spinneret/core/export/manifest"
	"spinneret/core/export/warc"
	"spinneret/core/report"
	"spinneret/core/weburl"
)

// readManifest takes in a metadata record, if it is ours. The file may come from
// anyone, so nothing that the rest of the program relies on is taken on trust.
func (im *importer) readManifest(record *warc.Record) (err error) {
	switch uri := record.Target(); {
	case uri == manifest.CrawlURI:
		// Of several WARCs joined into one, the later ones are read as any other tool's.
		if im.original == nil && len(im.Nodes) == 0 {
			err = im.readCrawl(json.NewDecoder(record.Block))
		}
	case uri == manifest.NodesURI:
		if im.original != nil {
			err = im.readNodes(json.NewDecoder(record.Block))
		}
	case strings.HasPrefix(uri, manifest.Prefix):
		return errors.New("the WARC is from a newer version of Spinneret; update it to import this file")
	}
	if err != nil {
		return fmt.Errorf("the WARC's description of its crawl is damaged: %w", err)
	}
	return nil
}

func (im *importer) readCrawl(block *json.Decoder) (err error) {
	im.original = new(manifest.Crawl)
	if err := block.Decode(im.original); err != nil {
		return err
	}
	was, s := &im.original.Summary, &im.Summary
	if im.original.Nodes < 1 {
		return errors.New("it has no URLs")
	}
	if !slices.Contains([]crawl.State{crawl.Running, crawl.Paused, crawl.Done, crawl.Limit, crawl.Cancelled, crawl.Failed}, was.State) {
		return fmt.Errorf("%q is not a state", was.State)
	}
	s.Created, s.Elapsed, s.Budget, s.Login, s.Hosts = was.Created, was.Elapsed, was.Budget, was.Login, append(s.Hosts, was.Hosts...)
	s.Options, err = was.Options.With(nil)
	return err
}

func (im *importer) readNodes(block *json.Decoder) error {
	for im.listed < im.original.Nodes {
		var node manifest.Node
		if err := block.Decode(&node); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if err := im.check(&node); err != nil {
			return fmt.Errorf("%.200s %w", node.URL, err)
		}
		id := im.Intern(node.URL)
		im.listed++
		im.SetPlace(id, crawl.Place{Depth: node.Depth, Parent: node.Parent, Marks: node.Marks})
		if node.Marks&crawl.Start != 0 {
			im.noteStart(id)
		}
		if node.Result != nil {
			im.awaited[id] = node.Result
		}
	}
	return nil
}

func (im *importer) check(node *manifest.Node) error {
	isNode := func(id crawl.ID) bool { return id >= 0 && int(id) < im.original.Nodes }
	_, repeated := im.Lookup(node.URL)
	switch url, err := weburl.Parse(node.URL); {
	case err != nil || weburl.Origin(url.Href) != weburl.Origin(node.URL) || weburl.Target(node.URL) == "":
		return errors.New("is not an http or https URL")
	case repeated || len(im.Nodes) != im.listed:
		return errors.New("is out of place")
	case node.Depth < -1 || int(node.Depth) > im.original.Nodes || node.Parent != crawl.None && !isNode(node.Parent):
		return errors.New("has an impossible depth or parent")
	case node.Result == nil:
	case !slices.Contains(report.Verdicts(), node.Result.Verdict) || node.Result.RedirectsTo != nil && !isNode(*node.Result.RedirectsTo):
		return errors.New("has an impossible result")
	}
	return nil
}

// finishManifest records the results that had no response, and leaves the crawl in the state that it was in.
func (im *importer) finishManifest() error {
	if im.listed < im.original.Nodes {
		return fmt.Errorf("the file is cut short: it lists %d of its %d URLs", im.listed, im.original.Nodes)
	}
	for id := range crawl.ID(im.listed) {
		result := im.awaited[id]
		if result == nil {
			continue
		}
		if result.Status != 0 {
			return fmt.Errorf("the file is cut short: it lacks the response for %s", im.Nodes[id].URL)
		}
		rec := new(crawl.Record)
		result.Apply(rec)
		im.SetRecord(id, rec)
	}
	if im.Summary.Starts == 0 {
		return errors.New("the WARC's description of its crawl is damaged: it has no start URL")
	}
	im.cutCircularPaths()
	was := im.original.Summary
	if was.State == crawl.Running {
		was.State = crawl.Paused
	}
	im.Summary.Queued, im.Summary.InFlight, im.Summary.Outside = was.Queued, was.InFlight, was.Outside
	im.Summary.Stop(was.State, was.Notices...)
	return nil
}

// cutCircularPaths makes sure that following parents always ends.
func (im *importer) cutCircularPaths() {
	walk := make([]int, len(im.Nodes)) // Which walk, from 1, first met each node.
	for from := range im.Nodes {
		id := crawl.ID(from)
		for ; id != crawl.None && walk[id] == 0; id = im.Nodes[id].Parent {
			walk[id] = from + 1
		}
		if id != crawl.None && walk[id] == from+1 {
			place := im.Nodes[id].Place
			place.Parent = crawl.None
			im.SetPlace(id, place)
		}
	}
}
