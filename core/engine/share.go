package engine

import (
	"context"

	"spinneret/core/weburl"
)

// Shareable returns typed start URLs as a link may carry them: without credentials.
func Shareable(_ context.Context, typed []string) ([]string, error) {
	urls := make([]string, len(typed))
	for i, text := range typed {
		url, err := weburl.Typed(text)
		if err != nil {
			return nil, err
		}
		urls[i] = url.Href
	}
	return urls, nil
}
