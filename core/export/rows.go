package export

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

const jsonlType = "application/jsonl"

// A sheet writes CSV that a spreadsheet opens as it is meant: in UTF-8, and with
// no cell taken for a formula. It does not use encoding/csv, which changes the
// line breaks inside a cell and would leave a semicolon unquoted.
type sheet struct{ out *bufio.Writer }

func newSheet(out io.Writer) sheet {
	s := sheet{bufio.NewWriter(out)}
	_, _ = s.out.WriteString("\ufeff") // Without it Excel assumes a legacy code page.
	return s
}

// row writes one row. The buffer keeps its first error, so the last write reports any.
func (s sheet) row(cells ...string) error {
	for i, cell := range cells {
		if i > 0 {
			_ = s.out.WriteByte(',')
		}
		if cell = strings.ToValidUTF8(cell, "\ufffd"); len(cell) > maxCell {
			cell = splitCell(cell)[0]
		}
		if isFormula(cell) {
			cell = "'" + cell
		}
		if strings.ContainsAny(cell, ",;\"\r\n\t") {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		_, _ = s.out.WriteString(cell)
	}
	_, err := s.out.WriteString("\r\n")
	return err
}

// isFormula reports whether some spreadsheet would run a cell, even after trimming it.
func isFormula(cell string) bool {
	if cell == "" {
		return false
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(cell, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }))
	return strings.ContainsRune("=+-@＝＋－＠", first) || cell[0] == '\t' || cell[0] == '\r'
}

// maxCell is under Excel's 32,767 UTF-16 units, past which it spills a cell into rows of its own.
const maxCell = 32_000

// splitCell cuts text into pieces that each fit a cell. There is at least one.
func splitCell(text string) (pieces []string) {
	start, units := 0, 0
	if len(text) > maxCell {
		for i, r := range text {
			if units >= maxCell {
				pieces, start, units = append(pieces, text[start:i]), i, 0
			}
			if units++; r > 0xffff {
				units++
			}
		}
	}
	return append(pieces, text[start:])
}

func newLines(out io.Writer) *json.Encoder {
	lines := json.NewEncoder(out)
	lines.SetEscapeHTML(false)
	return lines
}
