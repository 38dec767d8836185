package fields

import (
	"reflect"
	"strings"
	"testing"
)

func TestExtract(t *testing.T) {
	const page = `<h1> A
		<b>big</b><br>title<script>x()</script></h1><h2></h2>
		<a href="../x?a&amp;b" data-ID=" 1 ">x</a><a>none</a><a href="mailto:me@a.test">me</a>
		<template><h1>inert</h1></template><noscript><img src=n.png></noscript>
		<svg viewBox="0 0 1 1"><use xlink:href="#i"/></svg><p class="@sm">small`
	for selector, want := range map[string][]string{
		"h2, h1":                    {"A big title", ""},
		"a@href":                    {"../x?a&b", "mailto:me@a.test"},
		"a @ data-id":               {" 1 "},
		`a[href$="@a.test"]`:        {"me"},
		`a[href*='me@']@href`:       {"mailto:me@a.test"},
		`.\@sm`:                     {"small"},
		"script":                    {"x()"},
		"img@src":                   {"n.png"},
		"svg@viewBox":               {"0 0 1 1"},
		"svg:has(use) *@xlink:href": {"#i"},
		"table":                     {},
	} {
		set, err := Compile(map[string]string{"f": selector})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := set.Extract([]byte(page)); err != nil || !reflect.DeepEqual(got["f"], want) {
			t.Errorf("%s: got %q, %v", selector, got, err)
		}
	}
}

func TestErrorsNameTheFieldAndSelector(t *testing.T) {
	for _, selector := range []string{"", "a[", "a@", "@href", "a@href, img@src", "p::text"} {
		_, err := Compile(map[string]string{"good": "a", "price": selector})
		if err == nil || !strings.Contains(err.Error(), `"price" has a bad selector "`+selector+`"`) {
			t.Errorf("%q: got %v", selector, err)
		}
	}
}
