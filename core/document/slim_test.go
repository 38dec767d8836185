//go:build slim

package document

import (
	"errors"
	"testing"
)

func TestSlimBuildRefusesWhatItCannotDecode(t *testing.T) {
	read := func(body string) (Result, error) {
		return NewReader().Read(Input{URL: pageURL, ContentType: "text/html", Body: []byte(body)})
	}
	if _, err := read("<meta charset=euc-kr>"); !errors.Is(err, ErrSlim) {
		t.Errorf("got %v", err)
	}
	if _, err := NewReader().Read(Input{Fields: map[string]string{"a": "b"}}); !errors.Is(err, ErrSlim) {
		t.Errorf("got %v", err)
	}
	if result, err := read("<meta charset=ISO-8859-1><title>caf\xe9"); result.Title != "café" {
		t.Errorf("got %q, %v", result.Title, err)
	}
}
