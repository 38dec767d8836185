package crawl

import "strings"

const relayAdvice = "Run “make run” (or the “spinneret” command) and crawl from the page that it serves, through its relay."

// sentences holds the words for each cause. {} stands for the detail.
var sentences = map[Cause]string{
	BadStatus:         "The server answered with status {}.",
	NoAddress:         "DNS lookup failed: {}.",
	NoConnection:      "The connection failed: {}.",
	BadTLS:            "TLS failed: {}.",
	TimedOut:          "Timed out: {}.",
	CutShort:          "The connection was cut before the response ended: {}.",
	Garbled:           "The response could not be decoded: {}.",
	CORS:              "The browser would not show the answer. CORS is the likely cause. " + relayAdvice,
	HiddenRedirect:    "It redirects, and a direct request with your headers cannot safely follow. " + relayAdvice,
	HeaderRefused:     "The browser will not send the header “{}” itself. " + relayAdvice,
	BadRedirect:       "It redirects to a Location that is missing or not a URL: “{}”.",
	RedirectLoop:      "It is part of a redirect loop.",
	TooManyRedirects:  "The limit of 20 redirects was passed.",
	TooLarge:          "The body is larger than the limit of 64 MB, so it was not read or stored.",
	Unreadable:        "The page was stored but its links could not be read: {}.",
	PrivateAddress:    "It is at a loopback or private address, which only a start URL may be.",
	ForbiddenAddress:  "Its address is never requested: {}.",
	Disallowed:        "robots.txt disallows it.",
	RobotsUnavailable: "robots.txt could not be fetched ({}), which by RFC 9309 disallows the whole host.",
	RobotsUnseen:      "robots.txt of {} could not be read by a direct fetch, and was treated as absent.",
	NoFollow:          "It asks robots not to follow its links (nofollow).",
	Excluded:          "It matches the exclude pattern {}.",
	NotIncluded:       "It matches no include pattern.",
	LongURL:           "The URL is longer than the limit of 8 KB.",
	Trap:              "It looks like a crawler trap: {}.",
	Risky:             "It looks like logging out or deleting (“{}”), and this crawl has credentials.",
	Shell:             "It is an empty JavaScript shell. Spinneret does not run scripts, so it found no links there.",
	BadSitemap:        "A sitemap could not be read: {}.",
	PageLimit:         "The crawl stopped at its page limit (maxPages) with {} still to request. Resume to go on.",
	DepthLimit:        "The depth limit left out {}. Resume with a greater depth to go on.",
	StartMoved:        "The start URL redirects to {}, which its credentials or its leave to be a private address do not cover. Start from that URL instead.",
	RelayDown:         "The relay stopped answering. Nothing is lost: start it again and resume.",
	HostDown:          "{} was answering and has stopped; the network or the server may be down. Nothing is lost: resume when it is back.",
	LongWait:          "{} keeps asking for a wait of more than a minute (Retry-After). Nothing is lost: resume later.",
	StorageFull:       "The browser's storage quota is full. What was stored is safe: delete a crawl or free some disk space, then resume.",
	StorageFailed:     "Storing failed: {}. What was stored before is safe.",
	Interrupted:       "The crawl was interrupted: its tab closed or its engine crashed. Resume to go on.",
	Internal:          "Spinneret itself failed: {}. What was stored is safe.",
}

// Words says in a sentence what the cause means.
func (c Cause) Words(detail string) string { return strings.Replace(sentences[c], "{}", detail, 1) }

// Notice returns the cause as a notice about the whole crawl.
func (c Cause) Notice(detail string) Notice { return Notice{Cause: c, Text: c.Words(detail)} }

// Stop gives the summary a state other than running, and the reasons for it.
func (s *Summary) Stop(state State, notices ...Notice) {
	texts := make([]string, len(notices))
	for i, n := range notices {
		texts[i] = n.Text
	}
	s.State, s.Notices, s.Reason = state, notices, strings.Join(texts, " ")
	s.Queued, s.InFlight, s.Rate = s.Queued+s.InFlight, 0, 0
}
