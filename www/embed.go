// Package www holds the built site, for the command in serve to carry.
package www

import "embed"

// Site has index.html and dist. Until `make build` has run, dist is empty.
//
//go:embed index.html all:dist
var Site embed.FS
