//go:build js && wasm

// Loop is the event-loop lab's model. It shares a worker with the learner's
// program and is called synchronously, once for each task, because a message
// to another worker would cost more than the task.
package main

import (
	"encoding/json"

	"spinneret/core/loop"
	"spinneret/wasm/bridge"
)

func main() {
	var model *loop.Model
	export("start", func(setup loop.Setup) (_ struct{}, err error) {
		model, err = loop.New(setup)
		return
	})
	export("next", func(report loop.Report) (loop.Turn, error) { return model.Next(report) })
	select {}
}

// export makes f a global function from JSON to JSON. It returns an Error if f fails.
func export[A, R any](name string, f func(A) (R, error)) {
	call := func(text string) ([]byte, error) {
		var arg A
		if err := json.Unmarshal([]byte(text), &arg); err != nil {
			return nil, err
		}
		result, err := f(arg)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
	fn, _ := bridge.Func(func(args []bridge.Value) any {
		text, err := call(args[0].Text())
		if err != nil {
			return bridge.Global("Error").New(err.Error())
		}
		return string(text)
	})
	if err := bridge.Self().Set(name, fn); err != nil {
		panic(err)
	}
}
