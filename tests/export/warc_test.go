package export

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/chromedp/chromedp"

	"spinneret/tests/harness"
)

// warcio runs a module that has the warcio package and `input`, and returns what it prints.
func warcio(t *testing.T, script string, input []byte) []byte {
	t.Helper()
	node := exec.Command("node", "--input-type=module", "-e", `
		import * as warcio from "warcio";
		import { buffer } from "node:stream/consumers";
		const input = await buffer(process.stdin);`+script)
	node.Dir, node.Stdin, node.Stderr = filepath.Join(harness.Root(), "www"), bytes.NewReader(input), os.Stderr
	out, err := node.Output()
	if err != nil {
		t.Fatal(err)
	}
	return out
}

var archived = site{
	"/":      page(`<title>한글</title><img src=/dot><a href=/old#none>old</a><a href=/gone>gone</a>`),
	"/dot":   {"image/png", "\x89PNG\r\n\r\nWARC/1.1\r\n"},
	"/old":   {"redirect", "/inner"},
	"/inner": page(`<title>Inner</title>`),
}

// gzipped sends a site's pages compressed and chunked.
func gzipped(s site) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if f := s[r.RequestURI]; strings.HasPrefix(f.mediaType, "text/") {
			w.Header().Set("Content-Type", f.mediaType)
			w.Header().Set("Content-Encoding", "gzip")
			w.(http.Flusher).Flush()
			z := gzip.NewWriter(w)
			fmt.Fprint(z, f.body)
			z.Close()
		} else {
			s.ServeHTTP(w, r)
		}
	}
}

func TestWarcioReadsEachRecordFromItsOwnOffset(t *testing.T) {
	tab, origin := openApp(t), harness.Serve(t, gzipped(archived))
	crawl(tab, origin, object{"headers": object{"x-key": "SECRET"}})
	file := harness.Eval[[]byte](tab, `return (await new Response(await c.export("warc")).bytes()).toBase64()`)
	var got map[string]string
	if err := json.Unmarshal(warcio(t, `
		import assert from "node:assert";
		import { gunzipSync } from "node:zlib";
		const found = {};
		assert(!gunzipSync(input).includes("SECRET"));
		for await (const { offset, length } of new warcio.CDXIndexer().iterIndex([{ filename: "w", reader: [input] }])) {
			const record = await warcio.WARCParser.parse([input.subarray(+offset, +offset + +length)]);
			assert.equal(record.warcHeaders.statusline, "WARC/1.1");
			if (record.warcType !== "response") continue;
			const body = Buffer.from(await record.readFully(true));
			assert.equal(record.httpHeaders.headers.get("content-length"), body.length);
			found[new URL(record.warcTargetURI).pathname] = record.httpHeaders.statusCode + " " + body.toString("hex");
		}
		console.log(JSON.stringify(found))`, file), &got); err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"/old": "301 ", "/gone": "404 "}
	for _, target := range []string{"/", "/dot", "/inner"} {
		want[target] = fmt.Sprintf("200 %x", archived[target].body)
	}
	if !maps.Equal(got, want) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}

func TestACrawlMovesToAnotherBrowser(t *testing.T) {
	const describe = `
		const { list, open } = await api(), [{ id, state, pages }, ...others] = await list(), c = await open(id);
		return JSON.stringify([others, state, pages, await c.pages(), await c.problems(), (await c.body(args[0])).toHex()])`
	tab, origin := openApp(t), harness.Serve(t, gzipped(archived))
	crawl(tab, origin, object{"extract": object{"links": "a@href"}})
	showPanel(tab)
	path, cut := download(t, tab, "Download WARC", "*.warc.gz"), filepath.Join(t.TempDir(), "cut.warc.gz")
	whole := read(t, path)
	if err := os.WriteFile(cut, whole[:len(whole)-30], 0o600); err != nil {
		t.Fatal(err)
	}

	other := harness.Launch(t).Open(harness.Static(t))
	other.WaitText("Import a WARC")
	other.Do(chromedp.SetUploadFiles(".export-action input", []string{cut}))
	other.WaitText("cut.warc.gz was not imported: the file is cut short")
	other.CheckAccessible()
	other.Do(chromedp.SetUploadFiles(".export-action input", []string{path}))
	other.Run(`await until(() => location.hash.startsWith("#/crawl/"))`)
	if got, want := harness.Eval[string](other, describe, origin+"/dot"), harness.Eval[string](tab, describe, origin+"/dot"); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestWarciosOwnFileImports(t *testing.T) {
	tab := openApp(t)
	var packed bytes.Buffer
	z := brotli.NewWriter(&packed)
	fmt.Fprint(z, "<title>Packed</title><a href=/gone>lost</a>", strings.Repeat(" ", 100))
	z.Close()
	file := warcio(t, `
		const write = async (record) => process.stdout.write(await warcio.WARCSerializer.serialize(record, { gzip: true }));
		const response = (url, statusline, httpHeaders, body) => warcio.WARCRecord.create({ url, type: "response", statusline, httpHeaders }, [body]);
		await write(warcio.WARCRecord.createWARCInfo({}, { software: "warcio.js" }));
		await write(response("http://a.test/", "HTTP/1.1 200 OK", { "Content-Type": "text/html", "Content-Encoding": "br" }, input));
		await write(response("http://a.test/gone", "HTTP/1.1 404 Not Found", {}, new Uint8Array(3)))`, packed.Bytes())
	if got := harness.Eval[string](tab, `
		const c = await (await api()).importWARC(new Blob([Uint8Array.fromBase64(args[0])]));
		const [problem] = await c.problems();
		return [(await c.done).state, (await c.pages())[0].title, problem.kind, problem.url, problem.sources[0].text].join(" ")`, file,
	); got != "done Packed broken http://a.test/gone lost" {
		t.Errorf("got %q", got)
	}
}
