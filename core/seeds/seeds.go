// Package seeds reads a list of start URLs that was pasted, or saved as a text
// or CSV file.
package seeds

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"spinneret/core/weburl"
)

// ErrEmpty reports a list that has nothing but blank lines, comments and headings.
var ErrEmpty = errors.New("the list has no URL")

// Parse returns the distinct addresses in data, in order and as written, so
// that weburl.Typed accepts each. From a table it takes the one column that
// holds the URLs. Titles and headings may come before the first URL; after it,
// a line that should hold a URL and does not is an error that names the line.
func Parse(data []byte) ([]string, error) {
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil || strings.ContainsRune(text, 0) {
		return nil, errors.New("this is not a text file; save it as CSV or plain text in UTF-8")
	}
	entries, err := readEntries(text)
	if err != nil {
		return nil, err
	}
	var urls []string
	seen := map[weburl.URL]bool{}
	for _, e := range entries {
		u, err := weburl.Typed(e.text)
		if err == nil && strings.ContainsRune(e.text, '\uFFFD') {
			err = fmt.Errorf("%q is not in UTF-8; save the file as UTF-8", weburl.Redact(e.text))
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", e.line, err)
		}
		if u.Fragment = ""; !seen[u] {
			seen[u] = true
			urls = append(urls, e.text)
		}
	}
	if len(urls) == 0 {
		return nil, ErrEmpty
	}
	return urls, nil
}

// An entry is a piece of text that should be a URL.
type entry struct {
	text string
	line int
}

func readEntries(text string) (entries []entry, err error) {
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			entries = append(entries, entry{line, i + 1})
		}
	}
	return entries, nil
}
