package race

import (
	"bytes"
	"context"
	"fmt"

	"spinneret/core/document"
)

// A HeavySite is work for the processor: long pages full of links, read by the spider's own parser.
type HeavySite struct {
	body   []byte
	reader *document.Reader
}

// NewHeavySite generates the markup, so that Parse spends no time on it.
func NewHeavySite() *HeavySite {
	body := bytes.NewBufferString("<!doctype html><title>Index</title><table>")
	for i := range 1000 {
		fmt.Fprintf(body, `<tr id="row-%d"><td class="name"><a href="entry-%[1]d.html#top"><code>Entry %[1]d</code></a>`+
			`<td>What it is &amp; what it is <em>for</em>, at the length that an index has room for.`, i)
	}
	return &HeavySite{body.Bytes(), document.NewReader()}
}

// Parse reads that many pages and returns how many links they hold. It calls between after each.
func (h *HeavySite) Parse(ctx context.Context, pages int, between func(context.Context) error) (links int, _ error) {
	for i := range pages {
		// A folder each, or the reader would remember the links from the page before.
		url := fmt.Sprintf("https://site.example/%d/", i)
		result, err := h.reader.Read(document.Input{URL: url, ContentType: "text/html; charset=utf-8", Body: h.body})
		if err == nil {
			err = between(ctx)
		}
		if err != nil {
			return 0, err
		}
		links += len(result.Targets)
	}
	return links, nil
}
