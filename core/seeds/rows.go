package seeds

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"spinneret/core/weburl"
)

// A row is a line of a list, or a record of a table.
type row struct {
	line      int
	cells     []string // Trimmed.
	delimiter string
}

func (r row) filled() []string {
	return slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" })
}

// isAllURLs reports whether the row is several addresses side by side, written alike.
func (r row) isAllURLs() bool {
	cells := r.filled()
	return len(cells) > 1 && !slices.ContainsFunc(cells, func(cell string) bool {
		return !isURL(cell) || r.delimiter != " " && hasScheme(cell) != hasScheme(cells[0]) && len(cells) == 2
	})
}

// followsData reports whether rows of the same shape above this one hold URLs, so that it is no header.
func (r row) followsData(above []row) bool {
	return slices.ContainsFunc(above, func(other row) bool {
		return len(other.filled()) == len(r.filled()) && slices.ContainsFunc(other.cells, isURL)
	})
}

// url returns the row's cell in a table that is width columns wide, or of unknown width if that is 0.
func (r row) url(column, width int) (string, error) {
	if column >= len(r.cells) {
		if i := slices.IndexFunc(r.cells, hasScheme); i >= 0 {
			return r.cells[i], nil // A line added by hand, without the other columns.
		}
		return "", nil
	}
	if width == 0 || len(r.cells) <= width || strings.Join(r.cells[width:], "") == "" || r.delimiter == "\t" || r.delimiter == " " {
		return r.cells[column], nil
	}
	// There are too many cells, so one of them held the delimiter and had no quotes.
	if column == width-1 {
		return strings.Join(r.cells[column:], r.delimiter), nil
	}
	return "", fmt.Errorf("line %d has more cells than the header; put quotes round any cell that holds a %q", r.line, r.delimiter)
}

// splitLines blanks comments, code fences and a spreadsheet's "sep=" line, so that
// the others keep their numbers.
func splitLines(text string) []string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "", "\x1a", "").Replace(text), "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		isComment := strings.HasPrefix(line, "#") && strings.IndexAny(line, "0123456789,;\t") != 1 || strings.HasPrefix(line, "// ")
		if isComment || line == "" || strings.HasPrefix(line, "sep=") || strings.HasPrefix(line, "```") {
			lines[i] = ""
		}
	}
	return lines
}

// readRows reads a table if the lines make one, and otherwise a list.
func readRows(lines []string) ([]row, error) {
	delimiter, err := findDelimiter(lines)
	if err != nil {
		return nil, err
	}
	if delimiter != "" {
		return readTable(lines, delimiter)
	}
	var rows []row
	for i, line := range lines {
		if line != "" {
			rows = append(rows, row{i + 1, listItems(line), " "})
		}
	}
	return rows, nil
}

// listItems reads a line of a plain list: one address, or several with spaces between.
func listItems(line string) []string {
	line, _, _ = strings.Cut(strings.ReplaceAll(line, "\t", " "), " #")
	words := strings.Fields(line)
	if len(words) > 1 && strings.Trim(words[0], "-*•0123456789.)") == "" && !isURL(words[0]) {
		line, words = strings.TrimSpace(line)[len(words[0]):], words[1:] // A bullet or a number.
	}
	for i, word := range words {
		words[i] = strings.TrimRight(word, ",;")
		// In "https://a.test/my report.pdf" the second word only looks like a domain.
		continuesFirst := hasScheme(words[0]) && !hasScheme(word) && !strings.HasPrefix(word, "www.")
		if len(words) == 1 || !isURL(words[i]) || continuesFirst {
			return []string{unquote(strings.TrimSpace(line))}
		}
	}
	return words
}

func unquote(cell string) string {
	if len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
		return strings.TrimSpace(strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`))
	}
	return cell
}

func readTable(lines []string, delimiter string) ([]row, error) {
	rows, err := readCSV(strings.Join(lines, "\n"), delimiter, false)
	if errors.Is(err, csv.ErrBareQuote) {
		// Not leniently at first: an unclosed quote would then swallow the rest of the file unnoticed.
		rows, err = readCSV(strings.Join(lines, "\n"), delimiter, true)
	}
	if bad, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, fmt.Errorf("line %d has a quoted cell that does not end properly", bad.StartLine)
	}
	return rows, err
}

func readCSV(text, delimiter string, lenient bool) (rows []row, err error) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = rune(delimiter[0]), -1, lenient, delimiter != "\t"
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		if line, _ := r.FieldPos(0); strings.Join(cells, "") != "" {
			rows = append(rows, row{line, cells, delimiter})
		}
	}
}

// findDelimiter returns what separates a table's cells, or "" for a list. A URL
// may hold commas and semicolons, so it takes more than their presence.
func findDelimiter(lines []string) (string, error) {
	const sample = 200
	lines = lines[:min(len(lines), sample)]
	best, most := "", 0
	for _, delimiter := range []string{"\t", ";", ",", "|"} {
		if n := countTableLines(lines, delimiter); n > most {
			best, most = delimiter, n
		}
	}
	if best != "" {
		return best, nil
	}
	for _, delimiter := range []string{",", ";"} {
		if ok, err := hasLabels(lines, delimiter); ok || err != nil {
			return delimiter, err
		}
	}
	return "", nil
}

// countTableLines returns how many lines have the delimiter, or 0 if none shows
// that it separates cells or too few have it.
func countTableLines(lines []string, delimiter string) (count int) {
	proven, addresses := false, 0
	for _, line := range lines {
		line, _, _ = strings.Cut(line, " # ")
		line = strings.TrimSpace(line)
		cells := strings.Split(line, delimiter)
		if len(cells) > 1 {
			count++
			proven = proven || separates(delimiter, line, cells)
		} else if isURL(line) {
			addresses++
		}
	}
	if !proven || addresses >= count {
		return 0
	}
	return count
}

// separates reports whether the line is plainly these cells, and not one address or a title.
func separates(delimiter, line string, cells []string) bool {
	var hasURL, hasHeading bool
	for i, cell := range cells {
		cell = unquote(strings.TrimSpace(cell))
		hasURL, hasHeading = hasURL || isURL(cell) || hasScheme(cell), hasHeading || isHeading(cell)
		if i > 0 && hasScheme(cell) && !strings.Contains(cells[0], "?") {
			return true
		}
	}
	if !isURL(line) {
		return hasURL || hasHeading
	}
	if inner := unquote(line); inner != line && !strings.Contains(inner, `"`) {
		return false
	}
	return delimiter == "\t" || strings.HasSuffix(line, delimiter) || strings.Contains(line, delimiter+" ") ||
		strings.Contains(line, delimiter+`"`) || strings.Contains(line, `"`+delimiter)
}

// hasLabels decides the hard case, a file with no header whose every line could
// be one URL, such as "https://example.com/a,Home". If all have as many
// delimiters, it goes by whether the rest reads as a label or as part of a URL.
func hasLabels(lines []string, delimiter string) (bool, error) {
	var count, rows, first int
	var labelled bool
	for i, line := range lines {
		if line = strings.TrimSpace(line); isURLHeading(unquote(line)) {
			return false, nil // The header has one column.
		} else if !isURL(line) {
			continue
		}
		start, rest, found := strings.Cut(line, delimiter)
		if rows++; rows == 1 {
			count, first = strings.Count(line, delimiter), i
		}
		if !found || strings.Count(line, delimiter) != count || line[0] == '"' {
			return false, nil
		}
		isPhrase := strings.Contains(rest, " ")
		if !isPhrase && (strings.ContainsAny(start, "?@") || strings.ContainsAny(rest, "/=_&%")) {
			return false, nil
		}
		labelled = labelled || isPhrase || strings.IndexFunc(rest, unicode.IsUpper) == 0
	}
	if labelled || rows < 2 {
		return labelled, nil
	}
	return false, fmt.Errorf("line %d: %q could be one URL or several columns; add a header line, such as %q or %q",
		first+1, weburl.Redact(lines[first]), "url", "url"+delimiter+"note")
}
