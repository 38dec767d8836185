// Package address decides which network addresses a crawl may reach, so that a
// link on someone else's page cannot turn the spider on the user's own machine
// or network.
package address

import (
	"net/netip"
	"strings"

	"spinneret/core/fetch"
)

// A Class is how far an address is from the user.
type Class uint8

// The classes.
const (
	Public    Class = iota
	Private         // Loopback or a local network: only for an origin that the user gave.
	Forbidden       // No web site lives there, but cloud credentials may.
)

type block struct {
	prefix netip.Prefix
	class  Class
}

// special lists what netip has no predicate for. The first match counts.
var special = []block{
	{netip.MustParsePrefix("0.0.0.0/8"), Forbidden},          // "This network".
	{netip.MustParsePrefix("240.0.0.0/4"), Forbidden},        // Reserved, and broadcast.
	{netip.MustParsePrefix("100.100.100.200/32"), Forbidden}, // Alibaba Cloud's metadata.
	{netip.MustParsePrefix("168.63.129.16/32"), Forbidden},   // Azure's host agent.
	{netip.MustParsePrefix("fd00:ec2::254/128"), Forbidden},  // AWS's metadata.
	{netip.MustParsePrefix("2001::/32"), Forbidden},          // Teredo tunnels.
	{netip.MustParsePrefix("100.64.0.0/10"), Private},        // Carrier-grade NAT, and overlay networks.
	{netip.MustParsePrefix("192.0.0.0/24"), Private},         // Protocol assignments.
	{netip.MustParsePrefix("198.18.0.0/15"), Private},        // Benchmarking.
	{netip.MustParsePrefix("64:ff9b:1::/48"), Private},       // Local NAT64.
	{netip.MustParsePrefix("fec0::/10"), Private},            // Site-local.
}

// carriers are the IPv6 blocks that hold an IPv4 address right after the prefix.
var carriers = []netip.Prefix{
	netip.MustParsePrefix("::ffff:0:0/96"),   // Mapped.
	netip.MustParsePrefix("::ffff:0:0:0/96"), // Translated.
	netip.MustParsePrefix("::/96"),           // Compatible.
	netip.MustParsePrefix("64:ff9b::/96"),    // NAT64.
	netip.MustParsePrefix("2002::/16"),       // 6to4.
}

// Classify judges an address. One that carries an IPv4 address is judged by that.
func Classify(ip netip.Addr) Class {
	ip = carried(ip.WithZone(""))
	for _, b := range special {
		if b.prefix.Contains(ip) {
			return b.class
		}
	}
	switch {
	case ip.IsLoopback(), ip.IsPrivate():
		return Private
	case ip.IsGlobalUnicast():
		return Public
	}
	return Forbidden // Link-local, multicast or invalid.
}

func carried(ip netip.Addr) netip.Addr {
	for _, prefix := range carriers {
		if prefix.Contains(ip) && ip != netip.IPv6Loopback() {
			bytes := ip.As16()
			return netip.AddrFrom4([4]byte(bytes[prefix.Bits()/8:]))
		}
	}
	return ip
}

// Check returns why ip must not be reached, or nil. With leave it may be private.
func Check(ip netip.Addr, leave bool) *fetch.Failure {
	return refusal(ip.String(), Classify(ip), leave)
}

// CheckHost is Check for the host name of a canonical URL, as far as it can be
// judged without resolving it: an address literal, or a name for loopback.
func CheckHost(hostname string, leave bool) *fetch.Failure {
	if IsLocalhost(hostname) {
		return refusal(hostname, Private, leave)
	}
	if ip, err := netip.ParseAddr(strings.Trim(hostname, "[]")); err == nil {
		return Check(ip, leave)
	}
	return nil
}

// IsLocalhost reports whether a lower-case name means loopback whatever DNS
// says (RFC 6761).
func IsLocalhost(hostname string) bool {
	hostname = strings.TrimSuffix(hostname, ".")
	return hostname == "localhost" || strings.HasSuffix(hostname, ".localhost")
}

func refusal(name string, class Class, leave bool) *fetch.Failure {
	switch {
	case class == Forbidden:
		return &fetch.Failure{Fault: fetch.Forbidden, Detail: name + " is a link-local, multicast, unspecified or reserved address"}
	case class == Private && !leave:
		return &fetch.Failure{Fault: fetch.Private, Detail: name + " is a loopback or private address"}
	}
	return nil
}
