package spider

import (
	"strconv"
	"strings"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/fetch"
	"spinneret/core/weburl"
)

const (
	firstBackOff  = 250 * time.Millisecond
	maxRetryAfter = time.Minute // A URL that asks for longer is given up.
	maxLongWaits  = 10          // So many of those in a row pause the crawl.
)

// shouldRetry reports whether an answer calls for another attempt, and sets the
// waits that it implies. The job waits outside any slot.
func (j *job) shouldRetry(response *fetch.Response, failure *fetch.Failure) bool {
	asked := time.Duration(0)
	if response != nil {
		if asked = j.heedPushBack(response); asked > maxRetryAfter {
			return false
		}
	}
	if j.check && !j.headFailed && (failure != nil && isNetwork(failure) || response != nil && response.Status >= 400) {
		j.headFailed = true // Many servers get HEAD wrong, so only GET can condemn a link.
		return true
	}
	if !isTransient(response, failure) || j.attempts >= j.run.options.Retries {
		return false
	}
	j.backOff = max(backOff(j.attempts), asked)
	j.attempts++
	return true
}

// heedPushBack slows the whole host down on 429 and 503, and returns the wait that it asked for.
func (j *job) heedPushBack(response *fetch.Response) time.Duration {
	if response.Status != 429 && response.Status != 503 {
		j.host.SpeedUp()
		j.run.longWaits.Store(0)
		return 0
	}
	asked := retryAfter(response.Header, j.run.Clock.Now())
	switch {
	case asked > maxRetryAfter:
		j.host.SlowDown(firstBackOff)
		if !j.check && j.run.longWaits.Add(1) >= maxLongWaits {
			j.run.halt(crawl.LongWait, weburl.Host(j.URL()))
		}
	case asked > 0 || j.attempts == 0:
		j.host.SlowDown(max(asked, firstBackOff))
	}
	return asked
}

func backOff(attempts int) time.Duration { return firstBackOff << min(attempts, 7) }

// isNetwork tells a failure on the way to a server from a rule of ours.
func isNetwork(failure *fetch.Failure) bool {
	switch failure.Fault {
	case fetch.Private, fetch.Forbidden, fetch.Unfollowed, fetch.Unsent, fetch.RelayDown:
		return false
	}
	return true
}

func isTransient(response *fetch.Response, failure *fetch.Failure) bool {
	if failure != nil {
		return isNetwork(failure) && failure.Fault != fetch.TLS
	}
	switch response.Status {
	case 408, 429, 500, 502, 503, 504:
		return true
	}
	return false
}

// retryAfter reads Retry-After as seconds or as a date. A date counts from the
// server's own Date, if it sent one, since its clock may not agree with ours.
func retryAfter(header fetch.Header, now time.Time) time.Duration {
	value := strings.TrimSpace(header.Get("retry-after"))
	if seconds, err := strconv.ParseUint(value, 10, 64); err == nil {
		return time.Duration(min(seconds, 1<<30)) * time.Second
	}
	until, ok := httpDate(value)
	if !ok {
		return 0
	}
	if date, ok := httpDate(header.Get("date")); ok {
		now = date
	}
	return max(until.Sub(now), 0)
}

func httpDate(value string) (time.Time, bool) {
	for _, layout := range []string{time.RFC1123, time.RFC850, time.ANSIC} {
		if t, err := time.Parse(layout, value); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
