package crawl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// MaxConcurrency is the most requests that a crawl ever has under way to one host.
const MaxConcurrency = 64

// Defaults returns the options of a crawl that was given none.
func Defaults() Options {
	return Options{
		MaxPages: 100_000, Concurrency: 8, Scope: Host, Assets: true, Robots: true, SkipTraps: true, SkipRisky: true,
		Timeout: 30_000, Retries: 2, Cache: Revalidate, Pattern: Queue, Transport: Auto,
	}
}

// With returns o with the changes in a JSON object, or an error that names the
// option at fault. Headers and Auth are never carried over from o.
func (o Options) With(changes []byte) (Options, error) {
	// The decoder writes through pointers, slices and maps, which o shares with its caller.
	fields := o.Extract
	o.Include, o.Exclude, o.Headers, o.Auth, o.Extract = slices.Clone(o.Include), slices.Clone(o.Exclude), nil, "", nil
	if o.Depth != nil {
		o.Depth = new(*o.Depth)
	}
	if len(changes) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(changes))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&o); err != nil {
			return o, describe(err)
		}
	}
	if o.Extract == nil {
		o.Extract = fields
	}
	return o, o.check()
}

func describe(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return errors.New(strings.Replace(err.Error(), "json: unknown field", "unknown option", 1))
	}
	if wrong.Field == "" {
		return errors.New("options must be an object")
	}
	want := map[reflect.Kind]string{
		reflect.Int: "a whole number", reflect.Float64: "a number", reflect.Bool: "true or false",
		reflect.String: "a string", reflect.Slice: "an array of strings", reflect.Map: "an object of strings",
	}[wrong.Type.Kind()]
	return fmt.Errorf("option %s: expected %s, got %s", wrong.Field, want, wrong.Value)
}

func (o Options) check() error {
	const day, many = 86_400_000, 1 << 30
	errs := []error{
		within("maxPages", o.MaxPages, 1, 1<<53),
		within("concurrency", o.Concurrency, 1, MaxConcurrency),
		within("delay", o.Delay, 0, day),
		within("timeout", o.Timeout, 1, day),
		within("retries", o.Retries, 0, 100),
		oneOf("scope", o.Scope, Host, Folder, Subdomains),
		oneOf("cache", o.Cache, Revalidate, Reuse, NoCache),
		oneOf("pattern", o.Pattern, Queue, Sequential, Parallel, Limited, CSP, Actor),
		oneOf("transport", o.Transport, Auto, Direct, Relay),
	}
	if o.Depth != nil {
		errs = append(errs, within("depth", *o.Depth, 0, many))
	}
	if o.Auth != "" && !strings.Contains(o.Auth, ":") {
		errs = append(errs, errors.New(`option auth: expected "user:password"`))
	}
	for name, value := range o.Headers {
		errs = append(errs, checkHeader(name, value))
	}
	return errors.Join(errs...)
}

func within[N int | float64](name string, n, low, high N) error {
	if n < low {
		return fmt.Errorf("option %s: expected at least %v, got %v", name, low, n)
	}
	if n > high {
		return fmt.Errorf("option %s: expected at most %d, got %v", name, int(high), n)
	}
	return nil
}

func oneOf[S ~string](name string, s S, choices ...S) error {
	if !slices.Contains(choices, s) {
		return fmt.Errorf("option %s: expected one of %q, got %q", name, choices, s)
	}
	return nil
}

// checkHeader never quotes the value, which may be a secret.
func checkHeader(name, value string) error {
	notToken := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) }
	switch {
	case name == "" || strings.ContainsFunc(name, notToken):
		shown, _, _ := strings.Cut(name, ":")
		return fmt.Errorf("option headers: %q is not a header name", shown)
	case slices.Contains([]string{"host", "connection", "content-length", "transfer-encoding", "upgrade"}, strings.ToLower(name)):
		return fmt.Errorf("option headers: %s cannot be set", name)
	case strings.ContainsFunc(value, func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }):
		return fmt.Errorf("option headers: the value of %s holds a line break or control character", name)
	}
	return nil
}
