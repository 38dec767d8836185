package spider

import (
	"context"
	"errors"
	"sync"
	"time"

	"spinneret/core/crawl"
	"spinneret/core/store"
)

// A batch is committed once it is this large, or has waited its time.
var fullBatch = load{maxBacklog.pages / 3, maxBacklog.bytes / 6}

// The keeper is the one goroutine that touches the frontier. It seals what has
// been recorded into batches and commits them, one at a time and in order, so
// that what is stored is always a crawl that could have stopped there.
type keeper struct {
	ctx context.Context
	run *run
	f   *frontier

	calls     chan func()
	due       chan struct{}
	committed chan struct{}
	exited    chan struct{}

	unsealed   load
	stopTimer  func() bool // Set while a commit is scheduled.
	overdue    bool
	committing bool
	ticked     time.Time
	counted    int // Pages, at ticked.

	// These belong to the commit under way, if there is one.
	stored crawl.Summary
	err    error
}

func startKeeper(ctx context.Context, r *run, f *frontier) *keeper {
	k := &keeper{
		ctx: ctx, run: r, f: f, stored: f.Summary.Public(), ticked: r.Clock.Now(), counted: f.Summary.Pages,
		calls: make(chan func()), due: make(chan struct{}, 1), committed: make(chan struct{}), exited: make(chan struct{}),
	}
	f.Summary.Stop(crawl.Running)
	go k.loop()
	return k
}

// do runs change on the keeper's goroutine and waits for it. The load stays in
// the backlog until the change has been committed and consumed.
func (k *keeper) do(l load, change func(*frontier)) {
	done := make(chan struct{})
	k.calls <- func() {
		k.unsealed = k.unsealed.plus(l)
		change(k.f)
		close(done)
	}
	<-done
}

func (k *keeper) loop() {
	defer close(k.exited)
	k.commit()
	k.schedule()
	for {
		select {
		case call, open := <-k.calls:
			if !open {
				return
			}
			call()
			k.schedule()
		case <-k.due:
			k.overdue, k.stopTimer = true, nil
		case <-k.committed:
			k.committing = false
		}
		if !k.committing && (k.overdue || k.unsealed.reaches(fullBatch)) {
			k.commit()
		}
	}
}

// schedule sets the time by which the open batch is committed. It grows with the
// crawl, so that a long slow one does not end up as a batch for every page.
func (k *keeper) schedule() {
	if k.stopTimer == nil {
		linger := 50*time.Millisecond + min(time.Duration(k.f.Summary.Batches)*2*time.Millisecond, time.Second)
		k.stopTimer = k.run.Clock.AfterFunc(linger, func() {
			select {
			case k.due <- struct{}{}:
			default:
			}
		})
	}
}

func (k *keeper) commit() {
	write := k.seal()
	k.committing, k.overdue = true, false
	go func() {
		write()
		k.committed <- struct{}{}
	}()
}

// seal closes the open batch, and returns the work of storing and announcing it.
func (k *keeper) seal() (write func()) {
	r, f, now := k.run, k.f, k.run.Clock.Now()
	k.measure(now)
	f.logPlaces()
	pages, held := f.announcements(), k.unsealed
	batch, summary := f.Seal(now)
	k.unsealed = load{}
	return func() {
		if k.err != nil { // A later batch makes no sense without the one that failed.
			return
		}
		if k.err = r.Store.Commit(k.ctx, r.id, batch); k.err != nil {
			r.haltForStorage(k.err)
			return
		}
		k.stored = summary
		if consumed := sync.OnceFunc(func() { r.backlog.release(held) }); r.Announce != nil {
			r.Announce(pages, summary, consumed)
		} else {
			consumed()
		}
	}
}

// measure brings the summary's live figures up to date.
func (k *keeper) measure(now time.Time) {
	s, passed := &k.f.Summary, now.Sub(k.ticked).Seconds()
	s.Elapsed += passed * 1000
	s.InFlight = min(int(k.run.inFlight.Load()), k.f.open)
	s.Queued, s.Outside = k.f.open-s.InFlight, k.f.unmet[outside]
	if passed > 0 && s.State == crawl.Running {
		rate, weight := float64(s.Pages-k.counted)/passed, passed/(passed+1)
		if s.Rate == 0 {
			weight = 1
		}
		s.Rate += (rate - s.Rate) * weight
	}
	k.ticked, k.counted = now, s.Pages
}

// finish stops the keeper, lets conclude set the final state, and commits the rest.
func (k *keeper) finish(conclude func()) crawl.Summary {
	close(k.calls)
	<-k.exited
	if k.stopTimer != nil {
		k.stopTimer()
	}
	if k.committing {
		<-k.committed
	}
	conclude()
	if k.seal()(); k.err != nil {
		k.stored.Stop(crawl.Paused, storageNotice(k.err))
		// A summary alone may still fit. If not, the crawl will open as interrupted.
		_ = crawl.Restate(k.ctx, k.run.Store, &k.stored, k.run.Clock.Now())
	}
	return k.stored
}

func storageNotice(err error) crawl.Notice {
	if errors.Is(err, store.ErrFull) {
		return crawl.StorageFull.Notice("")
	}
	return crawl.StorageFailed.Notice(err.Error())
}

func (r *run) haltForStorage(err error) { r.stop(halt{storageNotice(err)}) }
