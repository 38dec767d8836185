// Screenshot takes the README's picture: the map of a crawl of the demo site.
//
//	screenshot FILE
package main

import (
	"os"
	"time"

	"spinneret/tests/harness"
)

func main() {
	harness.Within(nil, func(t harness.T) {
		tab := harness.Launch(t).Open(harness.Start(t).URL)
		tab.Resize(1280, 860)
		tab.Click("Try the demo site")
		tab.WaitText("Done")
		tab.Click("Map")
		time.Sleep(5 * time.Second) // For the layout to come to rest.
		tab.Screenshot(os.Args[1])
	})
}
