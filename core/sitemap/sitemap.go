// Package sitemap reads the forms that sitemaps.org defines: an XML list of
// pages, an XML index of other sitemaps, an RSS or Atom feed and a text list,
// each of which may be gzipped.
package sitemap

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The protocol's limits on one sitemap.
const (
	MaxSize = 50 << 20 // Bytes, after decompression.
	MaxURLs = 50_000
)

// Reasons to refuse a sitemap.
var (
	ErrTooLarge    = errors.New("the sitemap is over the limit of 50 MB")
	ErrTooManyURLs = errors.New("the sitemap is over the limit of 50,000 URLs")
	ErrNotSitemap  = errors.New("not a sitemap")
)

// A Sitemap holds URLs as they were written, in order.
type Sitemap struct {
	Pages    []string
	Sitemaps []string // The entries of an index.
}

// Parse reads a sitemap, telling its form by its content.
func Parse(body []byte) (Sitemap, error) {
	var err error
	if bytes.HasPrefix(body, []byte("\x1f\x8b")) {
		if body, err = gunzip(body); err != nil {
			return Sitemap{}, fmt.Errorf("the sitemap's gzip data is damaged: %w", err)
		}
	}
	if len(body) > MaxSize {
		return Sitemap{}, ErrTooLarge
	}
	if body, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), body); err != nil {
		return Sitemap{}, fmt.Errorf("%w: %w", ErrNotSitemap, err)
	}
	if body = bytes.TrimSpace(body); bytes.HasPrefix(body, []byte("<")) {
		return parseXML(body)
	}
	return parseText(body)
}

// gunzip stops just past MaxSize, however far the data would expand.
func gunzip(body []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, MaxSize+1))
}

func parseText(body []byte) (Sitemap, error) {
	var s Sitemap
	for line := range bytes.FieldsFuncSeq(body, func(r rune) bool { return r == '\n' || r == '\r' }) {
		url := string(bytes.TrimSpace(line))
		if scheme, _, _ := strings.Cut(url, "://"); scheme != url && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https")) {
			if err := s.add(&s.Pages, url); err != nil {
				return Sitemap{}, err
			}
		}
	}
	if len(s.Pages) == 0 && len(body) > 0 {
		return Sitemap{}, fmt.Errorf("%w: it is text that lists no URL", ErrNotSitemap)
	}
	return s, nil
}

// add appends url to one of the sitemap's lists.
func (s *Sitemap) add(list *[]string, url string) error {
	if url == "" {
		return nil
	}
	if len(s.Pages)+len(s.Sitemaps) == MaxURLs {
		return ErrTooManyURLs
	}
	*list = append(*list, url)
	return nil
}
