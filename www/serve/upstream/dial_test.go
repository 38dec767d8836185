package upstream

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"spinneret/core/fetch"
)

// Only addresses of the test's own servers ever reach a dialer. The others are
// put to check and to pins, which open no socket.

func addrs(list string) (ips []netip.Addr) {
	for text := range strings.FieldsSeq(list) {
		ips = append(ips, netip.MustParseAddr(text))
	}
	return ips
}

func resolvingTo(list string) func(context.Context, string) ([]netip.Addr, error) {
	return func(context.Context, string) ([]netip.Addr, error) { return addrs(list), nil }
}

func named(server *httptest.Server, host string) string {
	return strings.Replace(server.URL, "127.0.0.1", host, 1) + "/"
}

func portOf(server *httptest.Server) uint16 {
	return server.Listener.Addr().(*net.TCPAddr).AddrPort().Port()
}

func counting(t *testing.T) (*httptest.Server, *atomic.Int32) {
	var requests atomic.Int32
	return serve(t, func(http.ResponseWriter, *http.Request) { requests.Add(1) }), &requests
}

func TestAPrivateAddressNeedsLeaveEvenWithAConnectionOpen(t *testing.T) {
	server, requests := counting(t)
	client := NewClient(Config{Resolve: resolvingTo("::ffff:127.0.0.1")})
	for _, host := range []string{"127.0.0.1", "[::ffff:7f00:1]", "localhost", "app.localhost", "site.test"} {
		requests.Store(0)
		with := do(t, client, fetch.Request{URL: named(server, host), Private: true})
		without := do(t, client, fetch.Request{URL: named(server, host)})
		if with.fault != 0 || without.fault != fetch.Private || requests.Load() != 1 {
			t.Errorf("%s: with leave %+v, without %+v, %d requests", host, with, without, requests.Load())
		}
	}
}

func TestTheRelayNeverCallsItself(t *testing.T) {
	server, requests := counting(t)
	client := NewClient(Config{OwnPort: portOf(server), Resolve: resolvingTo("127.0.0.1")})
	for _, host := range []string{"127.0.0.1", "[::ffff:7f00:1]", "localhost", "site.test"} {
		if got := do(t, client, fetch.Request{URL: named(server, host), Private: true}); got.fault != fetch.Forbidden || requests.Load() > 0 {
			t.Errorf("%s: got %+v", host, got)
		}
	}
}

func TestAChangedAnswerCannotLeadToAPrivateAddress(t *testing.T) {
	server, requests := counting(t)
	for first, allowed := range map[string]bool{
		"127.0.0.1": true, "10.0.0.1 127.0.0.1": true,
		"203.0.113.7": false, "203.0.113.7 127.0.0.1": false, "192.168.0.9": false,
	} {
		d := &dialer{config: Config{Resolve: resolvingTo("127.0.0.1")}, pins: &pins{}, leave: true}
		d.pins.private("site.test", addrs(first))
		req, _ := http.NewRequest(http.MethodHead, named(server, "site.test"), nil)
		requests.Store(0)
		_, err := newTransport(d).RoundTrip(req)
		if allowed != (requests.Load() == 1) || (!allowed && failureOf(err).Fault != fetch.Private) {
			t.Errorf("first at %s: %d requests, %v", first, requests.Load(), err)
		}
	}
}

func TestPinsBelongToOneSession(t *testing.T) {
	server, _ := counting(t)
	client := NewClient(Config{Resolve: resolvingTo("127.0.0.1")})
	client.session("a").pins.private("site.test", addrs("203.0.113.7"))
	for session, want := range map[string]fetch.Fault{"a": fetch.Private, "b": 0} {
		if got := do(t, client, fetch.Request{Session: session, URL: named(server, "site.test"), Private: true}); got.fault != want {
			t.Errorf("session %s: got %+v", session, got)
		}
	}
}

func TestLeaveDoesNotCoverForbiddenAddresses(t *testing.T) {
	d := &dialer{leave: true}
	for _, ip := range addrs("169.254.0.1 0.0.0.0 :: fe80::1 224.0.0.1") {
		if err := d.check(netip.AddrPortFrom(ip, 80), []netip.Addr{ip}); err == nil || failureOf(err).Fault != fetch.Forbidden {
			t.Errorf("%v: got %v", ip, err)
		}
	}
}

func TestTheNextAddressIsTriedWhenOneFailsOrHangs(t *testing.T) {
	server, _ := counting(t)
	var attempts atomic.Int32
	flaky := &net.Dialer{ControlContext: func(ctx context.Context, _, _ string, _ syscall.RawConn) error {
		switch attempts.Add(1) {
		case 1:
			return syscall.ECONNREFUSED
		case 2:
			<-ctx.Done()
		}
		return ctx.Err()
	}}
	conn, err := connectFirst(t.Context(), flaky, addrs("127.0.0.1 127.0.0.1 127.0.0.1"), portOf(server))
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
}

func TestAFailedLookupDoesNotNameTheResolver(t *testing.T) {
	client := NewClient(Config{Resolve: func(_ context.Context, host string) ([]netip.Addr, error) {
		return nil, &net.DNSError{Err: "no such host", Name: host, Server: "resolver:53"}
	}})
	if got := do(t, client, fetch.Request{URL: "http://gone.test/"}); got.fault != fetch.DNS || got.detail != "lookup gone.test: no such host" {
		t.Errorf("got %+v", got)
	}
}
