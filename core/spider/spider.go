// Package spider runs a crawl. Work flows one way: the frontier hands out jobs,
// a pattern takes each through fetch, parse and record, and the keeper commits
// what was recorded and announces it.
package spider

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/fetch"
	"spinneret/core/pattern"
	"spinneret/core/politeness"
	"spinneret/core/store"
)

// A Parser reads documents. It is called from many goroutines at once.
type Parser interface {
	Parse(ctx context.Context, in document.Input) (document.Result, error)
}

// ErrNoParser is a Parser's way to say that a failure is not the document's
// fault. It pauses the crawl.
var ErrNoParser = errors.New("no parser could be started")

// Env is what a spider runs on.
type Env struct {
	Store   store.Store
	Fetcher func(context.Context, crawl.Transport) (fetch.Fetcher, error)
	Parser  Parser
	Clock   clock.Clock
	// Yield, if set, is called often during long work, to let other events in.
	Yield func(context.Context) error
	// Announce, if set, is called after each commit, in order, with the pages
	// in it, and must not block. Fetching stays only a little ahead of the calls
	// to consumed, so a slow consumer slows the crawl.
	Announce func(pages []crawl.Page, summary crawl.Summary, consumed func())
	// Pattern, if set, replaces the one that the options name.
	Pattern pattern.Pattern
}

// A Task is one run of a crawl: its first, or a resume.
type Task struct {
	ID      string
	Start   []string // As typed. Empty for a resume.
	Options []byte   // A JSON object of options that differ from the defaults, or from the stored ones.
	// Login is filled in by a run that has credentials. Passing it to the next
	// run saves asking for them again.
	Login *Login

	Recheck       []string // URLs to request again.
	CheckExternal bool     // Check the links out of scope, from now on.
	// Narrow limits the run to those two, and to whatever they newly lead to.
	// The rest of an unfinished crawl stays waiting.
	Narrow bool
}

// ErrCancelled, as the cause of a run's context, ends it as cancelled. Any
// other cause pauses it.
var ErrCancelled = errors.New("the crawl was cancelled")

// A halt is the spider's own reason to pause.
type halt struct{ crawl.Notice }

func (h halt) Error() string { return h.Text }

// A run is the state of one Task.
type run struct {
	Env
	id      string
	options crawl.Options
	fetcher fetch.Fetcher
	gate    *politeness.Gate
	keeper  *keeper
	backlog *backlog
	earlier *earlier
	stop    context.CancelCauseFunc

	robots    sync.Map // Origin to *robotsFile.
	witnesses witnesses
	notices   noticeList
	large     chan struct{} // Held while a spooled body is in memory.
	inFlight  atomic.Int64
	longWaits atomic.Int64 // Answers in a row that asked for too long a wait.
}

// Run crawls until nothing is left, a limit or an outage stops it, or ctx ends.
// The summary says which. An error means that the task was refused, and that
// nothing stored has changed.
func Run(ctx context.Context, env Env, task Task) (crawl.Summary, error) {
	// Even a run that is stopped at once stores its start, so that it can be resumed.
	setup := context.WithoutCancel(ctx)
	unlock, err := env.Store.Lock(setup, task.ID)
	if err != nil {
		return crawl.Summary{}, fmt.Errorf("crawl %s: %w", task.ID, err)
	}
	defer unlock()

	f, err := newFrontier(setup, env, task)
	if err != nil {
		return crawl.Summary{}, err
	}
	options := f.Summary.Options
	schedule, perHost := pattern.Named(options.Pattern, options.Concurrency)
	if env.Pattern != nil {
		schedule = env.Pattern
	} else if schedule == nil {
		return crawl.Summary{}, fmt.Errorf("option pattern: %q is not available", options.Pattern)
	}
	r := &run{
		Env: env, id: task.ID, options: options, backlog: newBacklog(), large: make(chan struct{}, 1),
		gate: politeness.New(env.Clock, perHost, milliseconds(options.Delay)),
	}
	if r.fetcher, err = env.Fetcher(setup, options.Transport); err != nil {
		return crawl.Summary{}, fmt.Errorf("option transport: %w", err)
	}
	ctx, r.stop = context.WithCancelCause(ctx)
	defer r.stop(nil)
	f.run, r.earlier = r, &earlier{store: env.Store, now: f.Summary, hosts: f.access.hosts()}

	before := f.Summary
	jobs := f.plan(setup, task)
	r.keeper = startKeeper(setup, r, f)
	err = schedule(ctx, jobs, options.Concurrency)
	r.gate.Close()
	return r.keeper.finish(func() { f.conclude(before, context.Cause(ctx), err) }), nil
}

func (r *run) halt(cause crawl.Cause, detail string) { r.stop(halt{cause.Notice(detail)}) }

func milliseconds(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }
