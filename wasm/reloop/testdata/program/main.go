// Program leaves and re-enters its functions in every way that the runtime can.
package main

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
)

func deep(n int) int { // Grows the stack in the middle of a loop.
	var pad [64]int
	for i := 0; i < 2 && n > 0; i++ {
		if pad[i] = n; i == 0 {
			pad[63] = deep(n - 1)
		}
	}
	return pad[63] + pad[1]
}

func recovered(values []int) (sum int) {
	for i := range 3 {
		defer func() {
			if recover() != nil {
				sum += 1000 * (i + 1)
			}
		}()
	}
	var missing *int
	for i := 0; ; i++ {
		if sum += values[i]; sum > 50 {
			sum += *missing
		}
	}
}

func tangled(n int) (path string) { // Loops that overlap, and are entered in the middle.
	if n%2 == 0 {
		goto middle
	}
top:
	path += "t"
	runtime.Gosched()
middle:
	if path, n = path+"m", n-1; n > 0 && n%3 == 0 {
		goto top
	}
	if runtime.GC(); n > 0 {
		goto middle
	}
	return path
}

func main() {
	numbers, done := make(chan int), make(chan []int)
	go func() {
		var got []int
	outer:
		for {
			for range 3 {
				n, ok := <-numbers
				if !ok {
					break outer
				} else if n%5 == 0 {
					continue outer
				}
				got = append(got, n*n%17)
			}
		}
		done <- got
	}()
	for i := range 40 {
		numbers <- i
	}
	close(numbers)
	got := <-done
	slices.Sort(got)
	fmt.Println(got, deep(3000), recovered([]int{1, 2}), recovered([]int{60}), tangled(7), tangled(8))
	fmt.Println(regexp.MustCompile(`(a|b)+c{2,}`).FindAllString("abcc bac babccc", -1), 1.0/3)
}
