// Package seeds reads a list of start URLs that was pasted, or saved as a text
// or CSV file.
package seeds

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"spinneret/core/document"
	"spinneret/core/weburl"
)

// ErrEmpty reports a list that has nothing but blank lines, comments and headings.
var ErrEmpty = errors.New("the list has no URL")

// Parse returns the distinct addresses in data, in order and as written, so
// that weburl.Typed accepts each. From a table it takes the one column that
// holds the URLs. Titles and headings may come before the first URL; after it,
// a line that should hold a URL and does not is an error that names the line.
func Parse(data []byte) ([]string, error) {
	text, _ := document.Decode("text/plain", data)
	if slices.Contains(text, 0) {
		return nil, errors.New("this is not a text file; save it as CSV or plain text in UTF-8")
	}
	rows, err := readRows(splitLines(string(text)))
	if err != nil {
		return nil, err
	}
	entries, err := pickEntries(rows)
	if err != nil {
		return nil, err
	}
	var urls []string
	seen := map[weburl.URL]bool{}
	for _, e := range entries {
		u, err := weburl.Typed(e.text)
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

// pickEntries finds where the URLs start and which column they are in.
func pickEntries(rows []row) ([]entry, error) {
	header, rows := cutHeader(rows)
	column := urlColumn(header, rows)
	var entries []entry
	for _, r := range rows {
		if header == nil && r.isAllURLs() {
			for _, cell := range r.filled() {
				entries = append(entries, entry{cell, r.line})
			}
			continue
		}
		text, err := r.url(column, len(header))
		if err != nil {
			return nil, err
		}
		// Files that were joined together repeat their header.
		if text != "" && (column >= len(header) || text != header[column]) {
			entries = append(entries, entry{text, r.line})
		}
	}
	return entries, nil
}

// titleRows is how far down a header is looked for.
const titleRows = 20

// cutHeader drops what comes before the data, and returns any column headings.
func cutHeader(rows []row) (header []string, data []row) {
	for i, r := range rows[:min(len(rows), titleRows)] {
		if slices.ContainsFunc(r.cells, hasScheme) && (len(r.filled()) == 1 || hasScheme(r.cells[0])) {
			break
		}
		if slices.ContainsFunc(r.cells, isHeading) && !slices.ContainsFunc(r.cells, isURL) && !r.followsData(rows[:i]) {
			header, data = r.cells, rows[i+1:]
		} else if header != nil && slices.ContainsFunc(r.cells, isURL) {
			break
		}
	}
	if header != nil {
		return header, data
	}
	first := slices.IndexFunc(rows, func(r row) bool { return slices.ContainsFunc(r.cells, isAttempt) })
	if first <= 0 {
		return nil, rows
	}
	if above := rows[first-1]; len(above.filled()) > 1 {
		header = above.cells
	}
	return header, rows[first:]
}

// urlColumn prefers a column of URLs that is headed as one, then the one with
// the most full URLs, then the one with the most bare domains.
func urlColumn(header []string, rows []row) int {
	const sample = 200
	rows = rows[:min(len(rows), sample)]
	var scores []int
	for _, r := range rows {
		for i, cell := range r.cells {
			if i == len(scores) {
				scores = append(scores, 0)
			}
			if hasScheme(cell) {
				scores[i] += 2
			} else if isURL(cell) {
				scores[i]++
			}
		}
	}
	for _, isNamed := range []func(string) bool{isURLHeading, isHeading} {
		for i, name := range header[:min(len(header), len(scores))] {
			if isNamed(name) && scores[i] > 0 {
				return i
			}
		}
	}
	if best := slices.Max(append(scores, 0)); best > 0 {
		return slices.Index(scores, best)
	}
	return max(slices.IndexFunc(header, isHeading), 0)
}

func isURLHeading(cell string) bool {
	return slices.Contains([]string{"url", "urls", "uri", "address", "loc"}, strings.ToLower(cell))
}

// isHeading accepts the likes of "URL", "Start URLs" and "page_link".
func isHeading(cell string) bool {
	words := strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return strings.ContainsRune(" _-:", r) })
	if len(words) == 0 || len(words) > 2 {
		return false
	}
	last := words[len(words)-1]
	return isURLHeading(last) || slices.Contains([]string{"link", "href", "website", "site", "domain"}, strings.TrimSuffix(last, "s"))
}

func isURL(cell string) bool {
	_, err := weburl.Typed(cell)
	// A time of day such as 12:30 parses as a host and port; so does "Total:12".
	return err == nil && (strings.ContainsAny(cell, "./[") || strings.HasPrefix(cell, "localhost"))
}

func hasScheme(cell string) bool {
	scheme, _, found := strings.Cut(cell, "://")
	return found && !strings.ContainsAny(scheme, " \t,;/")
}

// isAttempt reports whether a cell was meant as a URL, so that a mistake in it must not pass for a title.
func isAttempt(cell string) bool {
	return isURL(cell) || hasScheme(cell) || strings.HasPrefix(cell, "www.") ||
		strings.ContainsAny(cell, ":/@") && !strings.Contains(cell, " ") && strings.IndexAny(cell, "0123456789") != 0 && !strings.HasSuffix(cell, ":")
}
