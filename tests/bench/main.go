// Bench times Spinneret beside its peers, against loopback servers that it starts.
// Run it with `make bench`, on a machine that is doing nothing else.
//
//	bench [-runs N] [SECTION...]
package main

import (
	"flag"
	"fmt"
	"log"
	"slices"

	"spinneret/tests/harness"
)

type section struct {
	name string
	run  func(harness.T)
}

func main() {
	runs := flag.Int("runs", 5, "how many times each crawler crawls each site")
	only := flag.String("site", "", "compare crawlers on the site of this name alone")
	flag.Parse()
	c := comparison{*runs, *only}
	sections := []section{
		{"relay", c.relay}, {"latency", c.latency}, {"direct", c.direct}, {"load", benchLoad}, {"page", benchPage}, {"pause", benchPause}, {"scale", benchScale},
		{"exports", benchExportTimes}, {"memory", benchExportMemory}, {"races", benchRaces}, {"traces", benchTraces},
	}
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(sections, func(s section) bool { return s.name == name }) {
			log.Fatalf("no section is named %q", name)
		}
	}
	for _, s := range sections {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), s.name) {
			fmt.Printf("\n== %s\n", s.name)
			harness.Within(nil, s.run)
		}
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
