package loop

import "container/heap"

// A queue holds jobs first in, first out.
type queue []*job

func (q *queue) push(j *job) { *q = append(*q, j) }

// peek returns the first job that is still wanted, or nil.
func (q *queue) peek() *job {
	for len(*q) > 0 && (*q)[0].gone {
		*q = (*q)[1:]
	}
	if len(*q) == 0 {
		return nil
	}
	return (*q)[0]
}

// take empties the queue, so that jobs added while these run wait for next time.
func (q *queue) take() *queue {
	batch := *q
	*q = nil
	return &batch
}

// A minHeap holds its least item on top, and skips those that are dead.
type minHeap[T any] struct {
	items []*T
	less  func(a, b *T) bool
	dead  func(*T) bool
}

func byDueTime() minHeap[job] { return minHeap[job]{less: dueFirst, dead: isGone} }

func (h *minHeap[T]) Len() int           { return len(h.items) }
func (h *minHeap[T]) Less(i, j int) bool { return h.less(h.items[i], h.items[j]) }
func (h *minHeap[T]) Swap(i, j int)      { h.items[i], h.items[j] = h.items[j], h.items[i] }
func (h *minHeap[T]) Push(item any)      { h.items = append(h.items, item.(*T)) }

func (h *minHeap[T]) Pop() any {
	last := h.items[len(h.items)-1]
	h.items = h.items[:len(h.items)-1]
	return last
}

func (h *minHeap[T]) push(item *T) { heap.Push(h, item) }

func (h *minHeap[T]) pop() { heap.Pop(h) }

// peek returns the least live item, or nil.
func (h *minHeap[T]) peek() *T {
	for len(h.items) > 0 && h.dead(h.items[0]) {
		h.pop()
	}
	if len(h.items) == 0 {
		return nil
	}
	return h.items[0]
}
