package harness

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A Process is one of a browser's, as Linux reports it.
type Process struct {
	ID       int
	Resident int // Bytes.
	CPU      time.Duration
}

// Processes returns the browser's main process and all its descendants.
func (b *Browser) Processes() (all []Process) {
	for ids := []int{b.Process().Pid}; len(ids) > 0; ids = ids[1:] {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", ids[0]))
		if err != nil {
			continue // It has just ended.
		}
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		field := func(n int) int { // Numbered as in proc(5).
			value, _ := strconv.Atoi(fields[n-3])
			return value
		}
		all = append(all, Process{ids[0], field(24) * os.Getpagesize(), time.Duration(field(14)+field(15)) * 10 * time.Millisecond})
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", ids[0]))
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for child := range strings.FieldsSeq(string(children)) {
				id, _ := strconv.Atoi(child)
				ids = append(ids, id)
			}
		}
	}
	return all
}

// Settle waits, for a few seconds at most, until the browser has stopped using
// the processor, so that its start-up is not counted against what follows.
func (b *Browser) Settle() {
	last := time.Duration(-1)
	for range 20 {
		var used time.Duration
		for _, process := range b.Processes() {
			used += process.CPU
		}
		if last >= 0 && used-last <= 10*time.Millisecond {
			return
		}
		last = used
		time.Sleep(250 * time.Millisecond)
	}
}
