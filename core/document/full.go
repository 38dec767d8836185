//go:build !slim

package document

import (
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

	"spinneret/core/fields"
)

// lookupEncoding returns the encoding that a label stands for and its standard name, or nil and "".
func lookupEncoding(label string) (encoding.Encoding, string) { return charset.Lookup(label) }

func compileFields(spec map[string]string) (extractor, error) { return fields.Compile(spec) }
