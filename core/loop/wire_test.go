package loop

import (
	"encoding/json"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

// The tags in api.go define the shape, so a field that AppendJSON forgets fails here.
func TestATurnDecodesToItself(t *testing.T) {
	turns := rapid.Make[Turn]().Filter(func(turn Turn) bool { _, err := json.Marshal(turn); return err == nil })
	for seed := range 100 {
		turn := turns.Example(seed)
		var decoded Turn
		if err := json.Unmarshal(turn.AppendJSON(nil), &decoded); err != nil {
			t.Fatal(err)
		}
		got, _ := json.Marshal(decoded)
		if want, _ := json.Marshal(turn); string(got) != string(want) {
			t.Fatalf("got %s\nwant %s", got, want)
		}
	}
}

func TestParseReport(t *testing.T) {
	got, err := ParseReport("1.5\t1\nfetch\t2\t3\t1e-7\t4\t“a” b\t/c\n")
	want := Report{Now: 1.5, Quiet: true, Requests: []Request{{OpFetch, 2, 3, 1e-7, 4, "“a” b", "/c"}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
	for _, bad := range []string{"", "x\t0\n", "1\t0\ntimer\t1"} {
		if _, err := ParseReport(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
