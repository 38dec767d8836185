package spider

import (
	"cmp"
	"path"
	"strings"

	"spinneret/core/crawl"
	"spinneret/core/scope"
	"spinneret/core/weburl"
)

const maxURL = 8 << 10

// A mode is what the crawl does about a URL.
type mode uint8

const (
	asPage  mode = iota // Fetch, store and follow it.
	asAsset             // Fetch and store it; follow only what a stylesheet loads.
	checked             // See whether it answers.
	skipped             // List it, with the rule that kept it from being requested.
	outside             // Leave it: it is out of scope.
	tooDeep             // Leave it: it is past the depth limit.
	modes
)

// decide applies the rules to a node. A skipped one comes with its record.
func (f *frontier) decide(id crawl.ID) (mode, *crawl.Record) {
	s, url, options := &f.states[id], f.Nodes[id].URL, &f.Summary.Options
	mode := asPage
	if !s.start && !f.scope.Contains(url) {
		host := weburl.Host(url)
		if !s.parked {
			s.parked, f.parked[host] = true, append(f.parked[host], id)
		}
		switch {
		case s.asset && (options.ExternalAssets || f.scope.HasHost(host)):
			mode = asAsset
		case options.External:
			mode = checked
		default:
			return outside, nil
		}
	}
	if mode != checked && options.Depth != nil && int(s.depth) > *options.Depth {
		return tooDeep, nil
	}
	if cause, detail := f.ruleAgainst(id, mode); cause != "" {
		return skipped, &crawl.Record{Verdict: crawl.Skipped, Cause: cause, Detail: detail}
	}
	return mode, nil
}

func (f *frontier) ruleAgainst(id crawl.ID, mode mode) (cause crawl.Cause, detail string) {
	s, url, options := &f.states[id], f.Nodes[id].URL, &f.Summary.Options
	if len(url) > maxURL {
		return crawl.LongURL, ""
	}
	if s.start {
		return "", ""
	}
	if glob := f.exclude.Match(url); glob != "" {
		return crawl.Excluded, glob
	}
	if mode == asPage && !s.asset && !f.include.Empty() && f.include.Match(url) == "" {
		return crawl.NotIncluded, ""
	}
	if options.SkipRisky && len(f.access[weburl.Origin(url)]) > 0 && (!s.asset || !isStaticFile(url)) {
		if word := scope.Risky(url); word != "" {
			return crawl.Risky, word
		}
	}
	if options.SkipTraps && mode != checked && s.parent != crawl.None {
		if !s.judged {
			s.judged, s.trap = true, f.traps.Check(url, f.Nodes[s.parent].URL)
		}
		if trap := cmp.Or(s.trap, scope.FarQuery(url, int(s.depth))); trap != "" {
			return crawl.Trap, trap
		}
	}
	return "", ""
}

// isStaticFile tells an icon such as delete.svg from an image whose source is an action.
func isStaticFile(url string) bool {
	switch strings.ToLower(path.Ext(weburl.Path(url))) {
	case ".css", ".js", ".png", ".gif", ".jpg", ".jpeg", ".svg", ".webp":
		return true
	}
	return false
}

// satisfies reports whether rec is all that a node in this mode needs.
func satisfies(rec *crawl.Record, mode mode) bool {
	if rec == nil {
		return false
	}
	switch rec.Cause {
	case crawl.Excluded, crawl.NotIncluded, crawl.Risky, crawl.Trap: // The rule no longer applies.
		return false
	}
	return mode == checked || rec.Flags&crawl.External == 0
}
