package document

import (
	"maps"
	"slices"

	"spinneret/core/wire"
)

// Encode appends the result to w.
func (r *Result) Encode(w *wire.Writer) {
	w.Text(r.Title)
	w.Int(len(r.Targets))
	for _, target := range r.Targets {
		w.Text(target.URL)
		w.Int(int(target.Roles))
	}
	w.Bool(r.NoFollow)
	w.Bool(r.NoIndex)
	w.Bool(r.Shell)
	w.Int(len(r.Data))
	if len(r.Data) > 0 {
		for _, name := range slices.Sorted(maps.Keys(r.Data)) {
			w.Text(name)
			w.Texts(r.Data[name])
		}
	}
	w.Bytes(r.Outline)
}

// DecodeResult reads what Encode wrote; the caller checks r.Err. The result's
// Outline shares r's buffer.
func DecodeResult(r *wire.Reader) Result {
	result := Result{Title: r.Text()}
	if n := r.Count(); n > 0 {
		result.Targets = make([]Target, n)
		for i := range result.Targets {
			result.Targets[i] = Target{URL: r.Text(), Roles: Role(r.Int())}
		}
	}
	result.NoFollow, result.NoIndex, result.Shell = r.Bool(), r.Bool(), r.Bool()
	if n := r.Count(); n > 0 {
		result.Data = map[string][]string{}
		for range n {
			name := r.Text()
			result.Data[name] = append([]string{}, r.Texts()...)
		}
	}
	if outline := r.Bytes(); len(outline) > 0 {
		result.Outline = outline
	}
	return result
}
