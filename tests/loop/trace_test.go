package loop

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// at lists what is in a place at a step.
func (t trace) at(place string, step int) (labels []string) {
	for _, j := range t.Jobs {
		if j.Place == place && j.From <= step && (j.To == nil || step < *j.To) {
			labels = append(labels, j.Label)
		}
	}
	return labels
}

func TestAJobAppearsAtTheStepThatQueuedIt(t *testing.T) {
	got := runLab(openLab(t), program{Model: "browser", Code: `let open;
		const gate = new Promise((resolve) => { open = resolve; });
		gate.then(function first() {}).then(function second() {});
		(async function waiter() { await gate; })();
		setTimeout(function timer() {}, 5);
		open();`})
	var history []string
	for i, s := range got.Steps {
		history = append(history, fmt.Sprint(s.Kind, " ", s.Line, got.at("stack", i), got.at("microtasks", i), got.at("apis", i), got.at("tasks", i)))
	}
	want := []string{
		"line 5 [main script] [] [timer] []",
		"line 6 [main script] [first resume waiter] [timer] []",
		"return 0 [] [first resume waiter] [timer] []",
		"microtask 3 [first] [resume waiter] [timer] []",
		"return 0 [] [resume waiter second] [timer] []",
		"microtask 4 [waiter] [second] [timer] []",
		"return 0 [] [second] [timer] []",
		"microtask 3 [second] [] [timer] []",
		"return 0 [] [] [timer] []",
		"loop 0 [] [] [timer] []",
		"loop 0 [] [] [] [timer]",
		"task 5 [timer] [] [] []",
		"return 0 [] [] [] []",
		"end 0 [] [] [] []",
	}
	if tail := history[max(0, len(history)-len(want)):]; !slices.Equal(tail, want) {
		t.Errorf("the trace ends\n%s\nwant\n%s", strings.Join(tail, "\n"), strings.Join(want, "\n"))
	}
}

// A microtask that was queued at the wrong step, or a frame left on the stack, would break one of these.
func TestTracesOfRandomProgramsAreCoherent(t *testing.T) {
	page := openLab(t)
	for seed := range 12 {
		model := []string{"node", "browser"}[seed%2]
		got := runLab(page, program{Model: model, Code: "const GAP = 10;\n" + randomProgram(seed, model)})
		for i, s := range got.Steps[:min(500, got.Length)] {
			stack := got.at("stack", i)
			if starts := s.Kind == "microtask" || s.Kind == "tick" || s.Kind == "task"; starts && len(stack) > 1 {
				t.Errorf("seed %d: a %s starts at step %d on the stack %v", seed, s.Kind, i, stack)
			}
			if waiting := append(got.at("microtasks", i), got.at("ticks", i)...); s.Kind == "loop" && len(waiting)+len(stack) > 0 {
				t.Errorf("seed %d: the loop turns at step %d with %v on the stack and %v waiting", seed, i, stack, waiting)
			}
			if s.Why == "" || i > 0 && s.Time < got.Steps[i-1].Time {
				t.Errorf("seed %d: step %d has no reason, or turns the clock back: %+v", seed, i, s)
			}
		}
	}
}

func TestTheTraceResumesAfterALongComputation(t *testing.T) {
	got := retryLab(openLab(t), program{Model: "node", Code: `setTimeout(function late() { console.log(sum); }, 5);
		let sum = 0;
		for (let i = 0; i < 60000; i++) sum += i;`}, finished)
	if got.text() != "1799970000" || got.End != "done" || !got.Truncated {
		t.Errorf("prints %q and ends %s %s; truncated: %v", got.Output, got.End, got.Error, got.Truncated)
	}
	timer := got.Length - 4
	if stack := got.at("stack", timer); !slices.Equal(stack, []string{"late"}) || len(got.at("timers", timer-1)) != 1 {
		t.Errorf("near its end the trace has %v on the stack, and not the timer that was waiting", stack)
	}
}
