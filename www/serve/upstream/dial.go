package upstream

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"spinneret/core/address"
	"spinneret/core/fetch"
)

const (
	// The spider has its own timeout. This one ends a dial that outlives its request.
	dialTimeout = 2 * time.Minute
	// How long one address is tried alone before the next joins in (RFC 8305).
	headStart = 250 * time.Millisecond
)

// pins remembers each host's first DNS answer, so that a later one cannot turn
// a host that the user named towards the user's own network.
type pins struct{ first sync.Map }

// private returns the private addresses at which host may be reached: those of
// its first answer, unless that had a public one too.
func (p *pins) private(host string, answer []netip.Addr) []netip.Addr {
	if slices.ContainsFunc(answer, func(ip netip.Addr) bool { return address.Classify(ip) == address.Public }) {
		answer = nil
	}
	first, _ := p.first.LoadOrStore(host, answer)
	return first.([]netip.Addr)
}

// A dialer opens one pool's connections. Its errors are *fetch.Failure.
type dialer struct {
	config Config
	pins   *pins
	leave  bool
}

func (d *dialer) dial(ctx context.Context, _, hostport string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	host, portText, _ := net.SplitHostPort(hostport)
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return nil, blame(fetch.Connect, err)
	}
	ips, err := d.resolve(ctx, host)
	if err != nil {
		return nil, blame(fetch.DNS, err)
	}
	pinned := d.pins.private(host, ips)
	guarded := net.Dialer{Control: func(_, to string, _ syscall.RawConn) error {
		peer, err := netip.ParseAddrPort(to)
		if err != nil {
			return err
		}
		return d.check(peer, pinned)
	}}
	return connectFirst(ctx, &guarded, ips, uint16(port))
}

func (d *dialer) resolve(ctx context.Context, host string) (ips []netip.Addr, err error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip.Unmap()}, nil
	}
	switch {
	case address.IsLocalhost(host):
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	case d.config.Resolve != nil:
		ips, err = d.config.Resolve(ctx, host)
	default:
		ips, err = net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	}
	for i, ip := range ips {
		ips[i] = ip.Unmap()
	}
	if err == nil && len(ips) == 0 {
		err = &net.DNSError{Err: "no such host", Name: host}
	}
	return ips, err
}

// check runs just before the connect call, on the very address that it will get.
func (d *dialer) check(peer netip.AddrPort, pinned []netip.Addr) error {
	ip := peer.Addr().Unmap()
	if ip.IsLoopback() && peer.Port() == d.config.OwnPort {
		return &fetch.Failure{Fault: fetch.Forbidden, Detail: peer.String() + " is the relay's own address"}
	}
	refusal := address.Check(ip, d.leave && slices.Contains(pinned, ip))
	if refusal == nil {
		return nil
	}
	if d.leave && refusal.Fault == fetch.Private {
		refusal.Detail += ", and not where the host first resolved to"
	}
	return refusal
}

// connectFirst returns the first connection to succeed. An address that hangs,
// as IPv6 does on many networks, delays the next only by headStart.
func connectFirst(ctx context.Context, dialer *net.Dialer, ips []netip.Addr, port uint16) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	won, lost, done := make(chan net.Conn), make(chan error, len(ips)), make(chan struct{})
	defer close(done)
	attempt := func(ip netip.Addr) {
		conn, err := dialer.DialContext(ctx, "tcp", netip.AddrPortFrom(ip, port).String())
		if err != nil {
			lost <- err
			return
		}
		select {
		case won <- conn:
		case <-done:
			conn.Close()
		}
	}
	var first, refusal *fetch.Failure
	for started, failed := 0, 0; failed < len(ips); {
		var next <-chan time.Time
		if started < len(ips) {
			go attempt(ips[started])
			started++
			next = time.After(headStart)
		}
		select {
		case conn := <-won:
			return conn, nil
		case err := <-lost:
			failed++
			if refused, ok := errors.AsType[*fetch.Failure](err); ok {
				refusal = cmp.Or(refusal, refused)
			}
			first = cmp.Or(first, blame(fetch.Connect, err))
		case <-next:
		}
	}
	// An address that was not tried might have answered, so the link is not known to be broken.
	return nil, cmp.Or(refusal, first)
}

// dialTLS does the handshake itself, to know that a failure was the handshake's.
func (d *dialer) dialTLS(ctx context.Context, network, hostport string) (net.Conn, error) {
	plain, err := d.dial(ctx, network, hostport)
	if err != nil {
		return nil, err
	}
	config := cmp.Or(d.config.TLS, &tls.Config{}).Clone()
	config.ServerName, _, _ = net.SplitHostPort(hostport)
	config.NextProtos = []string{"h2", "http/1.1"}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	conn := tls.Client(plain, config)
	if err := conn.HandshakeContext(ctx); err != nil {
		plain.Close()
		return nil, blame(fetch.TLS, err)
	}
	return conn, nil
}
