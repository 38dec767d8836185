package crawl

import (
	"strings"
	"testing"
)

func TestBadOptionsAreNamed(t *testing.T) {
	for changes, name := range map[string]string{
		`{"depth":-1}`: "depth", `{"depth":1.5}`: "depth", `{"concurrency":65}`: "concurrency", `{"concurrency":0}`: "concurrency",
		`{"maxPages":"9"}`: "maxPages", `{"scope":"site"}`: "scope", `{"include":"*.html"}`: "include", `{"dept":1}`: "dept",
		`{"timeout":0}`: "timeout", `{"robots":"no"}`: "robots", `{"headers":{"a b":"secret"}}`: "headers", `{"auth":"secret"}`: "auth",
		`{"headers":{"a":"secret\r\nb: c"}}`: "headers", `{"headers":{"Host":"secret"}}`: "Host", `[]`: "object",
	} {
		if _, err := Defaults().With([]byte(changes)); err == nil || !strings.Contains(err.Error(), name) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want an error that names %s and no value", changes, err, name)
		}
	}
}

func TestWithLeavesItsReceiverAlone(t *testing.T) {
	first, _ := Defaults().With([]byte(`{"depth":1,"include":["a"],"extract":{"a":"b"}}`))
	second, err := first.With([]byte(`{"depth":2,"include":["b"],"extract":{"c":"d"}}`))
	if err != nil || *first.Depth != 1 || first.Include[0] != "a" || len(first.Extract) != 1 || *second.Depth != 2 || len(second.Extract) != 1 {
		t.Fatalf("first %+v, second %+v, %v", first, second, err)
	}
	if lifted, _ := second.With([]byte(`{"depth":null}`)); lifted.Depth != nil || lifted.Extract["c"] != "d" {
		t.Fatalf("lifted %+v", lifted)
	}
}
