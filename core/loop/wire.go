package loop

import (
	"fmt"
	"strconv"
	"strings"
)

// A Report comes in and a Turn goes out for every task of a program. In
// WebAssembly, encoding/json would cost several times what the model does.

// ParseReport reads lines of tab-separated fields: first Now and Quiet (0 or 1),
// then for each request its Op, ID, Step, At, Delay, Label and Path.
func ParseReport(text string) (Report, error) {
	var err error
	field := func() (next string) {
		end := strings.IndexAny(text, "\t\n")
		if end < 0 {
			err, text = fmt.Errorf("a report ends within the field %q", text), ""
			return ""
		}
		next, text = text[:end], text[end+1:]
		return next
	}
	number := func() float64 {
		n, bad := strconv.ParseFloat(field(), 64)
		if err == nil {
			err = bad
		}
		return n
	}
	report := Report{Now: number(), Quiet: number() != 0}
	for text != "" && err == nil {
		report.Requests = append(report.Requests, Request{
			Op: Op(field()), ID: int(number()), Step: int(number()), At: number(), Delay: number(), Label: field(), Path: field(),
		})
	}
	return report, err
}

// AppendJSON appends JSON that decodes to t.
func (t Turn) AppendJSON(buffer []byte) []byte {
	w := writer(buffer)
	w.number(`{"time":`, t.Time)
	w.count(`,"run":`, t.Run)
	if t.More {
		w.raw(`,"more":true`)
	}
	if t.Stuck {
		w.raw(`,"stuck":true`)
	}
	if t.Page != nil {
		w.text(`,"page":{"type":`, t.Page.Type)
		w.count(`,"status":`, t.Page.Status)
		w.text(`,"body":`, t.Page.Body)
		w.raw("}")
	}
	list(&w, `,"moves":[`, t.Moves, (*writer).move)
	list(&w, `,"events":[`, t.Events, (*writer).event)
	return append(w, '}')
}

type writer []byte

func (w *writer) event(e Event) {
	w.number(`{"time":`, e.Time)
	w.text(`,"phase":`, string(e.Phase))
	w.text(`,"why":`, e.Why)
	w.count(`,"race":`, e.Race)
	list(w, `,"moves":[`, e.Moves, (*writer).move)
	w.raw("}")
}

func (w *writer) move(m Move) {
	*w = strconv.AppendInt(append(*w, `{"id":`...), int64(m.ID), 10)
	w.count(`,"step":`, m.Step)
	if m.To != "" {
		w.text(`,"to":`, string(m.To))
	}
	if m.Note != "" {
		w.text(`,"note":`, m.Note)
	}
	if m.Rank != 0 {
		w.number(`,"rank":`, m.Rank)
	}
	w.raw("}")
}

func list[T any](w *writer, key string, items []T, write func(*writer, T)) {
	for _, item := range items {
		w.raw(key)
		write(w, item)
		key = ","
	}
	if len(items) > 0 {
		w.raw("]")
	}
}

func (w *writer) raw(text string) { *w = append(*w, text...) }

// count leaves out a zero.
func (w *writer) count(key string, n int) {
	if n != 0 {
		*w = strconv.AppendInt(append(*w, key...), int64(n), 10)
	}
}

func (w *writer) number(key string, n float64) {
	*w = strconv.AppendFloat(append(*w, key...), n, 'f', -1, 64)
}

func (w *writer) text(key, text string) {
	const hex = "0123456789abcdef"
	out, from := append(append(*w, key...), '"'), 0
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' {
			out, from = append(append(out, text[from:i]...), '\\', 'u', '0', '0', hex[c>>4], hex[c&15]), i+1
		}
	}
	*w = append(append(out, text[from:]...), '"')
}
