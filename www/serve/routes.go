package main

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"spinneret/core/relay"
	"spinneret/www/serve/proxy"
	"spinneret/www/serve/upstream"
)

// routes serves site, and the relay too if bound is a loopback address. On any
// other, a relay would let every machine that can reach it fetch as this one.
func routes(site http.Handler, bound netip.AddrPort) http.Handler {
	local := bound.Addr().IsLoopback()
	relayServer := proxy.New(upstream.NewClient(upstream.Config{UserAgent: "Spinneret/" + version, OwnPort: bound.Port()}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// The rest of the policy is in each page: a worker would take it from here, and could not fetch.
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'self'")
		switch {
		case local && !namesLoopback(r.Host):
			http.Error(w, "Spinneret answers only as localhost or a loopback address. Open "+siteURL(bound), http.StatusForbidden)
		case local && r.URL.Path == "/"+relay.Path:
			relayServer.ServeHTTP(w, r)
		default:
			site.ServeHTTP(w, r)
		}
	})
}

// namesLoopback is the guard against DNS rebinding: a site that points its own
// name at 127.0.0.1 passes every same-origin check, but still sends that name.
func namesLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	ip, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || (err == nil && ip.IsLoopback())
}

func siteURL(bound netip.AddrPort) string {
	ip := bound.Addr().Unmap()
	if ip.IsUnspecified() {
		ip = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return "http://" + netip.AddrPortFrom(ip, bound.Port()).String() + "/"
}
