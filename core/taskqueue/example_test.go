package taskqueue_test

import (
	"context"
	"fmt"

	"spinneret/core/taskqueue"
)

// A task may push more tasks. It must not wait for them: it would hold a slot that they need.
func Example() {
	links := map[string][]string{"/": {"/a", "/b"}, "/a": {"/a/1"}}
	ctx := context.Background()
	var queue *taskqueue.Queue[string]
	queue = taskqueue.New(ctx, 1, func(_ context.Context, page string) error {
		fmt.Println("visit", page)
		queue.Push(links[page]...)
		return nil
	})
	queue.Push("/")
	fmt.Println("errors:", queue.Wait(ctx))
	// Output:
	// visit /
	// visit /a
	// visit /b
	// visit /a/1
	// errors: <nil>
}

func ExampleQueue_Wait() {
	ctx := context.Background()
	queue := taskqueue.New(ctx, 1, func(_ context.Context, n int) error {
		fmt.Println(12 / n)
		return nil
	})
	queue.Push(3, 0, 4)
	fmt.Println(queue.Wait(ctx))
	// Output:
	// 4
	// 3
	// task panicked: runtime error: integer divide by zero
}
