package race

import (
	"errors"
	"fmt"

	"spinneret/core/crawl"
)

func (s Setup) checkSite() error {
	return errors.Join(within("pages", s.Pages, 1, 100_000), within("latency", s.Latency, 1, 60_000),
		within("jitter", s.Jitter, 0, 100), within("parse", s.Parse, 0, 60_000))
}

func (s Setup) checkConditions() error {
	return errors.Join(within("concurrency", s.Concurrency, 1, crawl.MaxConcurrency),
		within("depth", s.Depth, 0, 100_000), within("failure", s.Failure, 0, 100))
}

func within(name string, n, low, high int) error {
	if n < low || n > high {
		return fmt.Errorf("%s: expected %d to %d, got %d", name, low, high, n)
	}
	return nil
}
