package engine

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/fetch"
	"spinneret/core/spider"
	"spinneret/core/store"
)

type parser struct{}

func (parser) Parse(ctx context.Context, in document.Input) (document.Result, error) {
	if err := clock.Sleep(ctx, clock.Real{}, time.Millisecond); err != nil {
		return document.Result{}, err
	}
	return document.NewReader().Read(in)
}

// newEngine returns an engine whose every page takes a second, and links to a new one.
func newEngine() *Engine {
	site := fetch.Func(func(ctx context.Context, request *fetch.Request) (*fetch.Response, error) {
		body := fetch.BodyOf(fmt.Appendf(nil, "<a href=%sx>on</a>", request.URL))
		return &fetch.Response{Status: 200, Header: fetch.Header{"content-type", "text/html"}, Body: body}, clock.Sleep(ctx, clock.Real{}, time.Second)
	})
	var e *Engine
	e = New(spider.Env{
		Store: new(store.Memory), Parser: parser{}, Clock: clock.Real{},
		Fetcher: func(context.Context, crawl.Transport) (fetch.Fetcher, error) { return site, nil },
	}, func(commit Commit) { e.Consumed(commit.Receipt) })
	return e
}

func start(t *testing.T, e *Engine) <-chan crawl.Summary {
	done := make(chan crawl.Summary, 1)
	go func() {
		summary, _ := e.Run(t.Context(), Request{ID: "a", Start: []string{"a.test"}, Options: `{"maxPages":20}`})
		done <- summary
	}()
	time.Sleep(5 * time.Second)
	return done
}

func TestARefusedChangeLeavesARunningCrawlRunning(t *testing.T) {
	for _, options := range []string{`{"depth":-1}`, `{"exclude":[""]}`, `{"extract":{"a":"b"}}`} {
		synctest.Test(t, func(t *testing.T) {
			e := newEngine()
			done := start(t, e)
			if _, err := e.Run(t.Context(), Request{ID: "a", Options: options}); err == nil {
				t.Errorf("%s was accepted", options)
			}
			if summary := <-done; summary.State != crawl.Limit || summary.Pages != 20 {
				t.Errorf("after %s: %+v", options, summary)
			}
		})
	}
}

func TestRemovingARunningCrawlLeavesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine()
		done := start(t, e)
		if err := e.Remove(t.Context(), "a"); err != nil || (<-done).State != crawl.Cancelled {
			t.Fatal(err)
		}
		if _, err := e.Describe(t.Context(), "a"); !errors.Is(err, store.ErrNotFound) {
			t.Fatal(err)
		}
	})
}

func TestARehearsalStoresNothingAndGivesWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine()
		summary, err := e.Rehearse()
		if all, _ := e.List(t.Context()); err != nil || summary.Verdicts[crawl.OK] != summary.Options.MaxPages || len(all) > 0 {
			t.Fatalf("%+v, %v; stored %v", summary, err, all)
		}
		<-start(t, e)
		if summary, _ := e.Rehearse(); summary.Pages > 0 {
			t.Fatalf("it went on for %d pages after a real crawl had started", summary.Pages)
		}
	})
}

func TestDiscardOutwaitsAWriterThatIsSlowToDie(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine()
		<-start(t, e)
		unlock, _ := e.env.Store.Lock(t.Context(), "a")
		if err := e.Discard(t.Context(), "a"); !errors.Is(err, store.ErrLocked) {
			t.Fatalf("with a writer that lives on: %v", err)
		}
		time.AfterFunc(3*time.Second, unlock)
		err := e.Discard(t.Context(), "a")
		if left, _ := e.List(t.Context()); err != nil || len(left) > 0 {
			t.Fatalf("%v; left %v", err, left)
		}
	})
}
