package race_test

import (
	"context"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"spinneret/core/clock"
	"spinneret/core/crawl"
	"spinneret/core/document"
	"spinneret/core/fetch"
	"spinneret/core/race"
	"spinneret/core/spider"
	"spinneret/core/store"
	"spinneret/core/weburl"
)

type parser struct{}

func (parser) Parse(_ context.Context, in document.Input) (document.Result, error) {
	return document.NewReader().Read(in)
}

// answer is a site of 40 numbered pages of many speeds, with a redirect, a stylesheet, a broken link and a link out.
func answer(_ context.Context, request *fetch.Request) (*fetch.Response, error) {
	path := weburl.Path(request.URL)[1:]
	n, _ := strconv.Atoi(path)
	time.Sleep(time.Duration(100+n*37%200) * time.Millisecond)
	body, kind := "", "text/html"
	switch path {
	case "":
		body = `<link rel=stylesheet href=a.css><a href=moved></a><a href=gone></a><a href=//other.example/></a>`
		for i := range 40 {
			body += "<a href=" + strconv.Itoa(i) + "></a>"
		}
	case "moved":
		return &fetch.Response{Status: 302, Header: fetch.Header{"location", "/99"}}, nil
	case "gone":
		return &fetch.Response{Status: 404}, nil
	case "a.css":
		body, kind = "a { background: url(98) }", "text/css"
	}
	return &fetch.Response{Status: 200, Header: fetch.Header{"content-type", kind}, Body: fetch.BodyOf([]byte(body))}, nil
}

const answered = 46

// stored runs the tasks of one crawl, an hour apart.
func stored(t *testing.T, tasks ...spider.Task) (reader *crawl.Reader) {
	synctest.Test(t, func(t *testing.T) {
		env := spider.Env{
			Store: new(store.Memory), Parser: parser{}, Clock: clock.Real{},
			Fetcher: func(context.Context, crawl.Transport) (fetch.Fetcher, error) { return fetch.Func(answer), nil },
		}
		var err error
		for _, task := range tasks {
			if _, err = spider.Run(t.Context(), env, task); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Hour)
		}
		if reader, err = crawl.Open(t.Context(), env.Store, ""); err != nil {
			t.Fatal(err)
		}
	})
	return reader
}

func begin(options string) spider.Task {
	return spider.Task{Start: []string{"https://site.example/"}, Options: []byte(`{"robots":false,` + options + `}`)}
}

func TestAReplayPredictsAnotherConcurrency(t *testing.T) {
	site, err := race.Replay(stored(t, begin(`"concurrency":2`)))
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range patterns {
		actual := stored(t, begin(`"concurrency":16,"pattern":"`+string(p)+`"`)).Summary.Elapsed
		lane := runOn(t, site, race.Setup{Concurrency: 16}, race.Entrant{Pattern: p})
		if ratio := float64(lane.Time) / 1000 / actual; ratio < 0.97 || ratio > 1.03 || lane.Requests != answered || lane.Failures != 1 {
			t.Errorf("%s: predicted %d µs for %d requests, and it took %v ms", p, lane.Time, lane.Requests, actual)
		}
	}
}

func TestARecordingShowsWhatTheCrawlDidAndCutsItsPauses(t *testing.T) {
	recording := race.Record(stored(t, begin(`"concurrency":3,"maxPages":10`), spider.Task{Options: []byte(`{"maxPages":100}`)}))
	lane, v := recording.Lane, recording.Lane.Visits
	if lane.Requests != answered || lane.Peak != 3 || lane.Failures != 1 || lane.Time > 10e6 {
		t.Errorf("%d requests, peak %d, %d failures, in %d µs", lane.Requests, lane.Peak, lane.Failures, lane.Time)
	}
	for i := range v.Page {
		if times := []int{0, v.Found[i], v.Sent[i], v.Received[i], v.Parsed[i], v.Stored[i], lane.Time}; !slices.IsSorted(times) {
			t.Errorf("row %d has the times %v", i, times)
		}
	}
	if row := slices.Index(recording.URLs, "https://site.example/1"); v.Received[row]-v.Sent[row] != 136_000 {
		t.Errorf("/1 took 137 ms, rounded down to %d µs", v.Received[row]-v.Sent[row])
	}
}

func TestACrawlWithNoRequestsHasAnEmptyLaneAndNoReplay(t *testing.T) {
	if lane := race.Record(new(crawl.Reader)).Lane; lane.Time != 0 || lane.Visits.Page == nil {
		t.Errorf("%+v", lane)
	}
	if _, err := race.Replay(new(crawl.Reader)); err == nil {
		t.Error("it was replayed")
	}
}
