package workbench

import (
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"spinneret/core/spider/spidertest"
	"spinneret/tests/harness"
)

// listen starts a server that only counts connections, so that a preconnect counts too.
func listen(t *testing.T) (url string, connections *atomic.Int32) {
	listener := spidertest.Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	connections = new(atomic.Int32)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			connections.Add(1)
			_ = conn.Close()
		}
	}()
	return "http://" + listener.Addr().String() + "/", connections
}

func TestAPreviewRunsNoScriptAndMakesNoRequest(t *testing.T) {
	tab := openApp(t)
	far, connections := listen(t)
	site := serve(t, spidertest.Site{
		"/": strings.ReplaceAll(`<!doctype html><link rel=preconnect href=FAR><link rel=prefetch href=FAR><link rel=stylesheet href=FAR>
			<meta http-equiv=refresh content="0;FAR"><link rel=stylesheet href=/main.css><script>top.postMessage("ran", "*")</script>
			<a href=FAR style="position:fixed;inset:0">Everywhere</a><img src=/dot.svg onload='top.postMessage("ran", "*")'>
			<img src=FAR><iframe src=FAR></iframe><video src=FAR poster=FAR></video><p style="background:url(FAR)">text`, "FAR", far),
		"/main.css": "200\ncontent-type: text/css\n\n@import 'base.css'; @import '" + far + "'; body{cursor:url(" + far + "),auto}",
		"/base.css": "200\ncontent-type: text/css\n\np{color:rgb(1,2,3)}",
		"/dot.svg":  "200\ncontent-type: image/svg+xml\n\n<svg xmlns='http://www.w3.org/2000/svg' width='7' height='7'/>",
	})
	tab.Run(`window.messages = []; addEventListener("message", (event) => messages.push(event.data))`)
	show(tab, site.URL, "page?view=preview&url=/")
	requests := site.requests()
	at := harness.Eval[[2]float64](tab, `const frame = await until(() => document.querySelector("iframe[sandbox='']"));
		frame.scrollIntoView();
		const { x, y } = frame.getBoundingClientRect();
		return [x + 50, y + 50]`)
	tab.CheckAccessible()
	tab.Do(chromedp.MouseClickXY(at[0], at[1]))

	// With no sandbox the same document can be looked into, and must be as harmless.
	expect(t, harness.Eval[any](tab, `
		const frame = Object.assign(document.createElement("iframe"), { srcdoc: document.querySelector("iframe").srcdoc });
		await new Promise((loaded) => { frame.onload = loaded; document.body.append(frame) });
		const $ = (selector) => frame.contentDocument.querySelector(selector);
		$("a").click();
		await c.overview();
		return [frame.contentWindow.getComputedStyle($("p")).color, $("img").naturalWidth, frame.contentWindow.location.href, messages]`),
		"[rgb(1, 2, 3) 7 about:srcdoc []]")
	if connections.Load() > 0 || site.requests() != requests {
		t.Errorf("%d connections elsewhere, and %d requests to the site", connections.Load(), site.requests()-requests)
	}
}
