package upstream

import (
	"errors"
	"io"
	"net"
	"strings"

	"spinneret/core/fetch"
)

// blame gives err a fault, unless it is a timeout. A lookup that times out is
// still a name that did not resolve.
func blame(fault fetch.Fault, err error) *fetch.Failure {
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		// Its own text names the user's DNS server, which has no place in a report.
		return &fetch.Failure{Fault: fetch.DNS, Detail: "lookup " + dns.Name + ": " + dns.Err}
	}
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		fault = fetch.Timeout
	}
	return &fetch.Failure{Fault: fault, Detail: err.Error()}
}

// failureOf names the cause of an error from a round trip or from its body.
func failureOf(err error) *fetch.Failure {
	if failure, ok := errors.AsType[*fetch.Failure](err); ok {
		return failure
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		if op.Op == "remote error" { // A TLS alert: in TLS 1.3 a refusal comes after the handshake.
			return blame(fetch.TLS, err)
		}
		return blame(fetch.Cut, op.Err)
	}
	// net/http exports none of the errors that it is told from by their text.
	text := err.Error()
	has := func(part string) bool { return strings.Contains(text, part) }
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), has("server closed idle connection"):
		return &fetch.Failure{Fault: fetch.Cut, Detail: "the server closed the connection"}
	case has("headers exceeded"), has("header list larger"):
		return &fetch.Failure{Fault: fetch.Garbled, Detail: "the headers are over 256 KiB"}
	case strings.HasPrefix(text, "stream error") && !has("PROTOCOL_ERROR"), strings.HasPrefix(text, "http2: "):
		return &fetch.Failure{Fault: fetch.Cut, Detail: "the server broke off the HTTP/2 stream"}
	}
	// The text would quote the offending line, which may be a cookie.
	return &fetch.Failure{Fault: fetch.Garbled, Detail: "the answer is not valid HTTP"}
}
