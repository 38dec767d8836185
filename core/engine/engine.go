// Package engine looks after the crawls of one tab: it starts, stops and removes
// them, and keeps their credentials while the tab lives.
package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/spider"
	"spinneret/core/store"
)

// An Engine is safe for concurrent use.
type Engine struct {
	env      spider.Env
	announce func(Commit)
	unused   context.Context // Ends when the first crawl starts.
	use      func()

	mu       sync.Mutex
	sessions map[string]*session
	logins   map[string]*spider.Login
	receipts map[int]func()
	issued   int
}

// A session is one run of one crawl.
type session struct {
	ctx        context.Context
	stop       context.CancelCauseFunc
	stored     context.Context // Ends once the crawl can be found in the store, or never will be.
	markStored func()
	done       chan struct{}
	// next is the session that took over from this one, to run with other options.
	next    *session
	summary crawl.Summary
	err     error
}

// New returns an engine that calls announce after each commit.
func New(env spider.Env, announce func(Commit)) *Engine {
	e := &Engine{env: env, announce: announce, sessions: map[string]*session{}, logins: map[string]*spider.Login{}, receipts: map[int]func(){}}
	e.unused, e.use = context.WithCancel(context.Background())
	return e
}

// Run blocks until the crawl next stops. If it is already running here, it
// carries on, with any changes that the request makes.
func (e *Engine) Run(ctx context.Context, request Request) (crawl.Summary, error) {
	e.use()
	if request.Start != nil && len(request.Start) == 0 {
		return crawl.Summary{}, errors.New("start URL: none was given")
	}
	task := spider.Task{
		ID: request.ID, Start: request.Start, Options: []byte(request.Options),
		Recheck: request.Recheck, CheckExternal: request.CheckExternal, Narrow: request.Recheck != nil || request.CheckExternal,
	}
	s := &session{done: make(chan struct{})}
	s.ctx, s.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	s.stored, s.markStored = context.WithCancel(context.Background())
	if request.Cancelled {
		s.stop(spider.ErrCancelled)
	}

	e.mu.Lock()
	last := e.sessions[task.ID]
	takesOver := last != nil && last.ctx.Err() == nil
	if takesOver {
		if !task.Narrow && !request.Cancelled && (request.Options == "" || request.Options == "{}") {
			e.mu.Unlock()
			return last.wait()
		}
		last.next, task.Narrow = s, false
		last.stop(nil)
	}
	if e.logins[task.ID] == nil {
		e.logins[task.ID] = new(spider.Login)
	}
	e.sessions[task.ID], task.Login = s, e.logins[task.ID]
	e.mu.Unlock()

	if last != nil {
		<-last.done
	}
	if refusal := e.run(s, task); refusal != nil && takesOver {
		// The crawl was running, and a bad change is no reason for it to stop.
		go func() {
			_ = e.run(s, spider.Task{ID: task.ID, Login: task.Login}) // s keeps the error.
			e.end(task.ID, s)
		}()
		return crawl.Summary{}, refusal
	}
	e.end(task.ID, s)
	return s.wait()
}

func (e *Engine) run(s *session, task spider.Task) error {
	env := e.env
	env.Announce = func(pages []crawl.Page, summary crawl.Summary, consumed func()) {
		e.mu.Lock()
		e.issued++
		receipt := e.issued
		e.receipts[receipt] = consumed
		e.mu.Unlock()
		s.markStored()
		e.announce(Commit{pages, summary, receipt})
	}
	s.summary, s.err = spider.Run(s.ctx, env, task)
	return s.err
}

func (e *Engine) end(id string, s *session) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.sessions[id] == s {
		delete(e.sessions, id)
	}
	s.stop(nil)
	s.markStored()
	close(s.done)
}

func (s *session) wait() (crawl.Summary, error) {
	if <-s.done; s.next != nil {
		return s.next.wait()
	}
	return s.summary, s.err
}

// Consumed lets a crawl go on past an announced commit.
func (e *Engine) Consumed(receipt int) {
	e.mu.Lock()
	consumed := e.receipts[receipt]
	delete(e.receipts, receipt)
	e.mu.Unlock()
	if consumed != nil {
		consumed()
	}
}

// halt stops the crawl if it is running here, and waits until it has.
func (e *Engine) halt(id string, cause error) {
	e.mu.Lock()
	s := e.sessions[id]
	e.mu.Unlock()
	if s != nil {
		s.stop(cause)
		<-s.done
	}
}

// Pause stops a crawl and returns once all that it had finished is stored.
func (e *Engine) Pause(ctx context.Context, id string) (crawl.Summary, error) {
	e.halt(id, nil)
	summary, err := crawl.Describe(ctx, e.env.Store, id)
	e.mu.Lock()
	defer e.mu.Unlock()
	if summary.State == crawl.Running && e.sessions[id] == nil {
		err = fmt.Errorf("crawl %s: %w", id, store.ErrLocked)
	}
	return summary, err
}

// Cancel is Pause, but leaves an unfinished crawl in the state "cancelled".
func (e *Engine) Cancel(ctx context.Context, id string) (crawl.Summary, error) {
	e.halt(id, spider.ErrCancelled)
	summary, err := e.Pause(ctx, id)
	if err != nil || summary.State != crawl.Paused && summary.State != crawl.Limit {
		return summary, err
	}
	err = e.locked(ctx, id, func() error {
		if summary, err = crawl.Describe(ctx, e.env.Store, id); err != nil {
			return err
		}
		summary.Stop(crawl.Cancelled)
		return crawl.Restate(ctx, e.env.Store, &summary, e.env.Clock.Now())
	})
	return summary, err
}

// Remove stops a crawl if it is running here, and deletes it.
func (e *Engine) Remove(ctx context.Context, id string) error {
	e.halt(id, spider.ErrCancelled)
	return e.locked(ctx, id, func() error {
		e.mu.Lock()
		delete(e.logins, id)
		e.mu.Unlock()
		return e.env.Store.Remove(ctx, id)
	})
}

// Discard is Remove for a crawl whose writer has just been ended. A browser can
// take seconds to stop a busy worker, which holds the lock until then.
func (e *Engine) Discard(ctx context.Context, id string) error {
	ctx, stop := clock.WithTimeout(ctx, e.env.Clock, 30*time.Second, nil)
	defer stop()
	for {
		err := e.Remove(ctx, id)
		if !errors.Is(err, store.ErrLocked) || clock.Sleep(ctx, e.env.Clock, 50*time.Millisecond) != nil {
			return err
		}
	}
}

func (e *Engine) locked(ctx context.Context, id string, change func() error) error {
	unlock, err := e.env.Store.Lock(ctx, id)
	if err != nil {
		return fmt.Errorf("crawl %s: %w", id, err)
	}
	defer unlock()
	return change()
}

// Describe returns one crawl's summary.
func (e *Engine) Describe(ctx context.Context, id string) (crawl.Summary, error) {
	e.awaitStarts()
	return crawl.Describe(ctx, e.env.Store, id)
}

// List returns every crawl's summary, newest first.
func (e *Engine) List(ctx context.Context) ([]crawl.Summary, error) {
	e.awaitStarts()
	return crawl.List(ctx, e.env.Store)
}

// awaitStarts waits until the crawls that have been started are in the store.
func (e *Engine) awaitStarts() {
	e.mu.Lock()
	sessions := slices.Collect(maps.Values(e.sessions))
	e.mu.Unlock()
	for _, s := range sessions {
		<-s.stored.Done()
	}
}
