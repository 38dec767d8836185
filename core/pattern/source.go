package pattern

import (
	"embed"
	"io/fs"
)

// The linker leaves these out of any program that does not call Source.
//
//go:embed sequential.go parallel.go limited.go queue.go csp.go actor.go
//go:embed job.go visit.go tally.go mailbox.go process.go supervisor.go
var source embed.FS

// Source returns the files that the patterns were compiled from.
func Source() fs.FS { return source }
