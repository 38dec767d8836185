package workbench

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"spinneret/core/compare"
	"spinneret/core/crawl"
	"spinneret/core/report"
	"spinneret/core/search"
	"spinneret/core/spider"
	"spinneret/core/spider/spidertest"
	"spinneret/core/store"
)

func shop() spidertest.Site {
	return spidertest.Site{"/": "<h1>Shop</h1><a href=/1>one</a><a href=/dead></a>", "/1": "<h1>One</h1><a href=/2>two</a>", "/2": "<h1>Two</h1>"}
}

func stock(t *testing.T, options string, ids ...string) *Shelf {
	t.Helper()
	stored := new(store.Memory)
	for _, id := range ids {
		shop().Run(t, stored, spider.Task{ID: id, Start: []string{spidertest.Home}, Options: []byte(options)})
	}
	return New(stored, context.Context.Err)
}

// data writes a crawl's state, its fields and every page's values.
func data(t *testing.T, s *Shelf) string {
	t.Helper()
	return spidertest.Must(Ask(t.Context(), s, "c", func(d *Desk) (string, error) {
		table, err := d.Table(t.Context(), report.Query{Sort: report.ByURL})
		text := fmt.Sprint(d.Summary.State, " ", d.Summary.Options.Extract)
		for _, page := range table.Rows {
			text += fmt.Sprint(" ", spidertest.Short(page.URL), page.Data)
		}
		return strings.ReplaceAll(text, "map", ""), err
	}))
}

func quietly(int, int) {}

func TestASearchNeverAnswersFromAnotherCrawlsText(t *testing.T) {
	s := stock(t, "", "shop")
	spidertest.Site{"/": "<h1>Shed</h1><a href=/1>one</a><a href=/dead></a>"}.Run(t, s.store, spider.Task{ID: "shed", Start: []string{spidertest.Home}})
	for _, id := range []string{"shop", "shed", "shop"} {
		if hits := spidertest.Must(s.Search(t.Context(), id, search.Query{Text: id}, quietly)); hits.Total != 1 {
			t.Errorf("%s: %+v", id, hits)
		}
	}
}

func TestAppliedFieldsReplaceTheOldAndOutliveAResume(t *testing.T) {
	s := stock(t, `{"depth": 1, "extract": {"old": "a"}}`, "c")
	if err := s.Extract(t.Context(), "c", map[string]string{"h": "h1"}, quietly); err != nil {
		t.Fatal(err)
	}
	shop().Run(t, s.store, spider.Task{ID: "c", Options: []byte(`{"depth": 2}`)})
	if got := data(t, s); got != "done [h:h1] /[h:[Shop]] /1[h:[One]] /2[h:[Two]] /dead[]" {
		t.Errorf("got %s", got)
	}
	if err := s.Extract(t.Context(), "c", nil, quietly); err != nil {
		t.Fatal(err)
	}
	if got := data(t, s); got != "done [] /[] /1[] /2[] /dead[]" {
		t.Errorf("got %s", got)
	}
}

func TestAFailedExtractionChangesNothing(t *testing.T) {
	s := stock(t, `{"extract": {"old": "a@href"}}`, "c")
	before, good := data(t, s), map[string]string{"h": "h1"}
	if err := s.Extract(t.Context(), "c", map[string]string{"price": "p["}, quietly); err == nil || !strings.Contains(err.Error(), `"price"`) {
		t.Errorf("a bad selector: got %v", err)
	}
	ctx, abort := context.WithCancel(t.Context())
	if err := s.Extract(ctx, "c", good, func(int, int) { abort() }); !errors.Is(err, context.Canceled) {
		t.Errorf("an abort: got %v", err)
	}
	defer spidertest.Must(s.store.Lock(t.Context(), "c"))()
	if err := s.Extract(t.Context(), "c", good, quietly); !errors.Is(err, store.ErrLocked) {
		t.Errorf("a crawl in use: got %v", err)
	}
	if after := data(t, s); after != before {
		t.Errorf("%s became %s", before, after)
	}
}

func TestExtractionLeavesAnInterruptedCrawlPaused(t *testing.T) {
	s := stock(t, "", "c")
	summary := spidertest.Must(crawl.Describe(t.Context(), s.store, "c"))
	summary.State = crawl.Running
	if err := errors.Join(crawl.Restate(t.Context(), s.store, &summary, time.Now()), s.Extract(t.Context(), "c", nil, quietly)); err != nil {
		t.Fatal(err)
	}
	defer spidertest.Must(s.store.Lock(t.Context(), "c"))() // With it, only the stored state counts.
	if got := data(t, s); !strings.HasPrefix(got, "paused") {
		t.Errorf("got %s", got)
	}
}

func TestComparisonsInEveryDirectionNeverDeadlock(t *testing.T) {
	ids := []string{"a", "b", "c", "d", "e"}
	s := stock(t, "", ids...)
	var all sync.WaitGroup
	for i := range 100 {
		all.Go(func() {
			if c, err := s.Compare(t.Context(), ids[i%5], ids[i/5%5], compare.Query{}); err != nil || c.Same != 4 {
				t.Errorf("got %+v, %v", c, err)
			}
		})
	}
	if all.Wait(); len(s.open) > maxOpen {
		t.Errorf("%d crawls are open", len(s.open))
	}
}

func TestARemovedCrawlAnswersNoMore(t *testing.T) {
	s := stock(t, "", "c")
	data(t, s)
	if err := s.store.Remove(t.Context(), "c"); err != nil {
		t.Fatal(err)
	}
	if _, err := Ask(t.Context(), s, "c", func(*Desk) (int, error) { return 0, nil }); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
