package document

import (
	"bytes"
	"strings"
)

// A Kind says how a response is read.
type Kind uint8

// The kinds of response. Only HTML and CSS have links.
const (
	Other Kind = iota
	HTML
	CSS
)

const xhtmlType = "application/xhtml+xml"

// KindOf goes by the Content-Type header. Like a browser, it looks at the body,
// of which a prefix will do, only when the header names no type.
func KindOf(contentType string, body []byte) Kind {
	switch mediaType, _ := parseContentType(contentType); mediaType {
	case "text/html", xhtmlType:
		return HTML
	case "text/css":
		return CSS
	case "", "unknown/unknown", "application/unknown":
		if looksLikeHTML(body) {
			return HTML
		}
	}
	return Other
}

// looksLikeHTML applies the patterns of the MIME Sniffing standard.
func looksLikeHTML(body []byte) bool {
	const sniffed = 1445
	body = bytes.TrimPrefix(body[:min(len(body), sniffed)], []byte(utf8BOM))
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(body, spaces), []byte("<"))
	if !ok {
		return false
	}
	if hasPrefixFold(rest, "!doctype html") || hasPrefixFold(rest, "!--") {
		return true
	}
	end := bytes.IndexAny(rest, spaces+">")
	switch strings.ToLower(string(rest[:max(end, 0)])) {
	case "html", "head", "script", "iframe", "h1", "div", "font", "table", "a", "style", "title", "b", "body", "br", "p":
		return true
	}
	return false
}

// parseContentType returns the media type in lower case, or "" if there is no
// valid one. Of several headers joined by commas, the last valid one counts.
func parseContentType(header string) (mediaType, charsetLabel string) {
	for value := range strings.SplitSeq(strings.ToLower(header), ",") {
		name, parameters, _ := strings.Cut(value, ";")
		name = strings.TrimSpace(name)
		if !strings.Contains(name, "/") || name == "*/*" {
			continue
		}
		if name != mediaType {
			mediaType, charsetLabel = name, ""
		}
		for parameter := range strings.SplitSeq(parameters, ";") {
			if label, ok := strings.CutPrefix(strings.TrimSpace(parameter), "charset="); ok {
				charsetLabel = strings.Trim(label, `"`)
				break
			}
		}
	}
	return mediaType, charsetLabel
}

func isXHTML(contentType string) bool {
	mediaType, _ := parseContentType(contentType)
	return mediaType == xhtmlType
}
