package harness

import (
	"log"
	"os"
	"slices"
)

// A scope is a T whose cleanups run when its function returns.
type scope struct {
	outer    *scope
	cleanups []func()
}

// Within gives a program that is not a test its T. outer may be nil.
func Within(outer T, run func(T)) {
	s := new(scope)
	s.outer, _ = outer.(*scope)
	defer s.clean()
	run(s)
}

func (s *scope) clean() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
	s.cleanups = nil
}

func (*scope) Helper() {}

func (s *scope) Cleanup(f func()) { s.cleanups = append(s.cleanups, f) }

func (s *scope) Fatalf(format string, args ...any) {
	log.Printf(format, args...)
	for ; s != nil; s = s.outer {
		s.clean()
	}
	os.Exit(1)
}

func (s *scope) TempDir() string {
	dir, err := os.MkdirTemp("", "spinneret-")
	if err != nil {
		s.Fatalf("%v", err)
	}
	s.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
