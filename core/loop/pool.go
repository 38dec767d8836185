package loop

import "strconv"

// A pool is libuv's thread pool. Work takes a known time, so each job's thread
// and start are fixed when it is submitted.
type pool struct {
	freeAt  [4]float64
	backlog []booking
}

type booking struct {
	job    *job
	thread int
	start  float64
}

func (n *node) submit(j *job) {
	n.collect(j.At) // The threads work on while JavaScript runs.
	p, thread := &n.pool, 0
	for i, free := range p.freeAt {
		if max(free, j.At) < max(p.freeAt[thread], j.At) {
			thread = i
		}
	}
	start := max(p.freeAt[thread], j.At)
	j.due = start + j.Delay
	p.freeAt[thread] = j.due
	p.backlog = append(p.backlog, booking{j, thread, start})
	n.inFlight.push(j)
	n.startWork(j.At)
	if j.place == "" {
		n.move(j, PoolBacklog, 0, "all four threads are busy")
	}
}

// startWork gives threads to the jobs whose start has come.
func (n *node) startWork(now float64) {
	p := &n.pool
	for ; len(p.backlog) > 0 && p.backlog[0].start <= now; p.backlog = p.backlog[1:] {
		if b := p.backlog[0]; !b.job.gone && b.job.place != PollQueue {
			n.move(b.job, Pool, float64(b.thread), "thread "+strconv.Itoa(b.thread+1)+", until "+ms(b.job.due))
		}
	}
}
