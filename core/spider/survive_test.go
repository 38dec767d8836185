package spider

import (
	"context"
	"errors"
	"testing"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/fetch"
	"spinneret/core/store"
)

func TestAnOutagePausesAndMarksNothingBroken(t *testing.T) {
	for fault, notice := range map[fetch.Fault]string{fetch.Connect: "host-down", fetch.DNS: "host-down", fetch.Opaque: "host-down", fetch.RelayDown: "relay-down"} {
		onWeb(t, fan(map[string]answer{}, "", 40, answer{}), func(w *web) {
			w.route = func(string, int, *fetch.Request) (answer, bool) { return answer{fault: fault}, len(w.log) > 20 }
			for _, r := range []result{w.crawl("a", ""), w.resume("a", "")} {
				if r.Summary.State != crawl.Paused || string(r.Summary.Notices[0].Cause) != notice || r.Summary.Verdicts[crawl.OK] != r.Summary.Pages {
					t.Errorf("fault %d: %+v", fault, r.Summary)
				}
			}
			w.route = nil
			if r := w.resume("a", ""); r.Summary.Verdicts[crawl.OK] != 41 {
				t.Errorf("fault %d: after the outage, %+v", fault, r.Summary)
			}
		})
	}
}

func TestExternalLinksAreNotBrokenByOurOwnOutage(t *testing.T) {
	onWeb(t, map[string]answer{"/": links("http://b.test/")}, func(w *web) {
		w.crawl("a", "")
		w.route = func(string, int, *fetch.Request) (answer, bool) { return answer{fault: fetch.DNS}, true }
		w.run(w.t.Context(), Task{ID: "a", CheckExternal: true, Narrow: true}).expect(crawl.Paused, "host-down", map[string]string{"http://b.test/": ""})
	})
}

// A smallStore refuses bodies once it has had a few batches.
type smallStore struct {
	store.Store
	full bool
}

func (s *smallStore) Commit(ctx context.Context, id string, b *store.Batch) error {
	if s.full && b.Seq > 2 && len(b.Bodies) > 0 {
		return store.ErrFull
	}
	return s.Store.Commit(ctx, id, b)
}

func TestAFullStorePausesWithAllThatWasAnnounced(t *testing.T) {
	onWeb(t, fan(map[string]answer{}, "", 100, answer{delay: 30 * time.Millisecond}), func(w *web) {
		small, announced := &smallStore{w.store, true}, 0
		w.store, w.announce = small, func(pages []crawl.Page, _ crawl.Summary, consumed func()) {
			announced += len(pages)
			consumed()
		}
		r := w.crawl("a", "")
		if r.expect(crawl.Paused, "storage-full", nil); announced == 0 || r.Summary.Pages != announced {
			t.Errorf("%d announced, %d stored", announced, r.Summary.Pages)
		}
		small.full = false
		if w.resume("a", "").expect(crawl.Done, "", nil); announced != 101 {
			t.Errorf("%d announced in all", announced)
		}
	})
}

func TestARefusedTaskStoresNothing(t *testing.T) {
	onWeb(t, nil, func(w *web) {
		for _, task := range []Task{
			{Start: []string{home, "ftp://a.test"}}, {Start: []string{home}, Options: []byte(`{"extract":{"a":"["}}`)}, {Start: []string{home}, Options: []byte(`{"exclude":[" "]}`)},
		} {
			_, err := w.try(w.t.Context(), task)
			if _, stored := w.store.Summary(t.Context(), ""); err == nil || !errors.Is(stored, store.ErrNotFound) {
				t.Errorf("%+v: %v, %v", task, err, stored)
			}
		}
	})
}

func TestEarlierCrawlsAreRevalidatedOrReused(t *testing.T) {
	tagged := links("/same", "/changed", "/gone")
	tagged.header = fetch.Header{"etag", `"1"`}
	pages := map[string]answer{"/": tagged, "/same": {body: "same"}, "/changed": {body: "old"}}
	onWeb(t, pages, func(w *web) {
		w.route = func(_ string, _ int, req *fetch.Request) (answer, bool) {
			return answer{status: 304}, req.ETag == `"1"`
		}
		w.crawl("first", "")
		pages["/changed"] = answer{body: "new"}
		r := w.crawl("second", "")
		if p := r.pages; w.requests("/")[1].ETag == "" || !p["/"].Unchanged || p["/"].Status != 200 || !p["/same"].Unchanged || p["/changed"].Unchanged {
			t.Errorf("revalidated %+v", p)
		}
		_ = w.store.Remove(t.Context(), "first")
		if body, err := r.Body(t.Context(), r.Nodes[0].Record); string(body) != tagged.body {
			t.Errorf("after the first crawl's removal: %q, %v", body, err)
		}
		before := len(w.log)
		if r := w.crawl("third", `{"cache":"reuse"}`); len(w.log) != before || len(r.pages) != 4 {
			t.Errorf("reuse made %d requests for %d pages", len(w.log)-before, len(r.pages))
		}
		if r := w.crawl("login", `{"cache":"reuse","auth":"a:b"}`); r.pages["/"].Unchanged {
			t.Error("a crawl with credentials used another's page")
		}
		_, _ = w.store.Remove(t.Context(), "second"), w.store.Remove(t.Context(), "third")
		if r := w.crawl("public", `{"cache":"reuse"}`); r.pages["/"].Unchanged {
			t.Error("a page that was fetched with credentials was shared")
		}
	})
}
