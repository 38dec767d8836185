package export

import (
	"context"
	"fmt"
	"io"

	"spinneret/core/crawl"
	"spinneret/core/export/markdown"
)

// writeMarkdown writes a ZIP with a file for each page. Links between them stay within it.
func (e *Export) writeMarkdown(ctx context.Context, out io.Writer) error {
	ids := e.where(e.pages, isHTML)
	files, zip, converter := e.nameFiles(ids, ".md"), newArchive(out), markdown.New()
	err := e.eachBody(ctx, ids, func(id crawl.ID, b body) error {
		n := e.Nodes[id]
		text, err := converter.Convert(n.URL, n.Record.Title, files.rewrite(id, b.data))
		if err != nil {
			return fmt.Errorf("%s: %w", n.URL, err)
		}
		return zip.add(files.names[id], e.fetched(n.Record), false, held(text))
	})
	if err != nil {
		return err
	}
	return zip.Close()
}
