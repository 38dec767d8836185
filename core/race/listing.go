package race

import (
	"fmt"
	"io/fs"
	"strings"

	"spinneret/core/crawl"
	"spinneret/core/fault"
	"spinneret/core/pattern"
)

// Listings returns the Go source that an entrant runs, its own file first.
func Listings(e Entrant) ([]Listing, error) {
	if e.Fault != "" {
		file := map[Fault]string{NoSeenSet: "seen.go", HeldSlot: "deadlock.go", LeakedSlot: "leak.go", FirstPath: "depth.go"}[e.Fault]
		text, err := fs.ReadFile(fault.Source(), file)
		if err != nil {
			return nil, fmt.Errorf("no fault is called %q", e.Fault)
		}
		return []Listing{excerpt("core/fault/"+file, string(text), choose(e.Fixed, "// FIX", "// BUG"))}, nil
	}
	helpers := map[crawl.Pattern][]string{
		crawl.Sequential: {"visit"}, crawl.Limited: {"visit"}, crawl.Parallel: {"tally", "mailbox"}, crawl.Queue: {"tally"},
		crawl.CSP: {"process", "tally", "mailbox"}, crawl.Actor: {"supervisor", "mailbox"},
	}[e.Pattern]
	var listings []Listing
	for _, name := range append(append([]string{string(e.Pattern)}, helpers...), "job") {
		text, err := fs.ReadFile(pattern.Source(), name+".go")
		if err != nil || helpers == nil {
			return nil, fmt.Errorf("no pattern is called %q", e.Pattern)
		}
		listings = append(listings, afterImports("core/pattern/"+name+".go", string(text)))
	}
	return listings, nil
}

func afterImports(file, text string) Listing {
	imports := strings.Index(text, "\nimport ")
	from := imports + strings.Index(text[imports:], "\n\n// ") + 2
	return Listing{File: file, Text: strings.TrimSpace(text[from:]), First: lineAt(text, from)}
}

// excerpt returns the commented function that holds mark.
func excerpt(file, text, mark string) Listing {
	at := strings.Index(text, mark)
	from, to := strings.LastIndex(text[:at], "\n\n// ")+2, at+strings.Index(text[at:], "\n}\n")+2
	return Listing{File: file, Text: text[from:to], First: lineAt(text, from), Mark: lineAt(text, at)}
}

func lineAt(text string, offset int) int { return strings.Count(text[:offset], "\n") + 1 }
