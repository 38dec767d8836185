// Package fault holds classic mistakes of asynchronous control flow, each with
// its fix. They are real code, which only the simulation runs. A comment that
// begins with BUG or FIX marks the line to look at.
package fault

import (
	"embed"
	"io/fs"
)

//go:embed deadlock.go leak.go seen.go depth.go
var source embed.FS

// Source returns the files that the faults were compiled from.
func Source() fs.FS { return source }
