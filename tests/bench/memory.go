package main

import (
	"time"

	"spinneret/tests/harness"
)

// A usage is bytes resident in a browser's largest process, and in all of them.
type usage struct{ largest, total int }

func measureMemory(browser *harness.Browser) (u usage) {
	for _, process := range browser.Processes() {
		u = usage{max(u.largest, process.Resident), u.total + process.Resident}
	}
	return u
}

// watchMemory returns a function that stops watching and gives the peaks.
func watchMemory(browser *harness.Browser) func() usage {
	stop, result := make(chan struct{}), make(chan usage)
	go func() {
		for peak := (usage{}); ; {
			now := measureMemory(browser)
			peak = usage{max(peak.largest, now.largest), max(peak.total, now.total)}
			select {
			case <-stop:
				result <- peak
				return
			case <-time.After(200 * time.Millisecond):
			}
		}
	}()
	return func() usage {
		close(stop)
		return <-result
	}
}
