package address

import (
	"net/netip"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"spinneret/core/fetch"
)

func TestClassify(t *testing.T) {
	for want, list := range map[Class]string{
		Public: `1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 169.253.0.1
			223.255.255.255 2606:4700::1111 2001:4860::1 ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::1`,
		Private: `127.0.0.1 127.255.0.9 ::1 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.0 100.127.255.255
			198.19.0.1 fc00::1 fd12::1%eth0 fec0::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:c0a8:101::`,
		Forbidden: `0.0.0.0 0.1.2.3 :: ::ffff:0.0.0.0 169.254.169.254 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe fe80::1
			fe80::1%eth0 224.0.0.1 ff02::1 255.255.255.255 240.0.0.1 100.100.100.200 fd00:ec2::254 2001::1`,
	} {
		for text := range strings.FieldsSeq(list) {
			if got := Classify(netip.MustParseAddr(text)); got != want {
				t.Errorf("%s is class %d, want %d", text, got, want)
			}
		}
	}
	if Classify(netip.Addr{}) != Forbidden {
		t.Error("the zero address is allowed")
	}
}

func TestNoIPv6SpellingDisguisesAnIPv4Address(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v4 := rapid.SampledFrom([][4]byte{{127}, {10}, {169, 254}, {192, 168}, {224}, {8}}).Draw(t, "network")
		v4[3] = rapid.Byte().Draw(t, "host")
		want := Classify(netip.AddrFrom4(v4))
		for _, prefix := range carriers {
			v6 := prefix.Addr().As16()
			copy(v6[prefix.Bits()/8:], v4[:])
			if got := Classify(netip.AddrFrom16(v6)); got != want {
				t.Fatalf("%v is class %d, want %d", netip.AddrFrom16(v6), got, want)
			}
		}
	})
}

func TestCheckHost(t *testing.T) {
	for host, want := range map[string][2]fetch.Fault{ // Without leave, and with it.
		"example.com": {}, "localhost.example.com": {}, "notlocalhost": {}, "8.8.8.8": {},
		"localhost": {fetch.Private}, "localhost.": {fetch.Private}, "app.localhost": {fetch.Private},
		"127.0.0.1": {fetch.Private}, "[::1]": {fetch.Private}, "[::ffff:7f00:1]": {fetch.Private},
		"0.0.0.0": {fetch.Forbidden, fetch.Forbidden}, "[fe80::1]": {fetch.Forbidden, fetch.Forbidden},
	} {
		var got [2]fetch.Fault
		for i, leave := range []bool{false, true} {
			if refusal := CheckHost(host, leave); refusal != nil {
				got[i] = refusal.Fault
			}
		}
		if got != want {
			t.Errorf("%s: faults %v, want %v", host, got, want)
		}
	}
}
