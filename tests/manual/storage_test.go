package manual

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"spinneret/tests/harness"
)

var record = flag.String("record", "", "write a fixture of today's storage format to this `file`")

// A fixture is a whole database, with what the API said of its crawls when they were stored.
type fixture struct {
	Version int
	Stores  map[string][]any
	Answers any
}

// answers reads everything that a user could lose. It names its fields, so that a later API may add more.
const answers = `
	const { list, open } = await api(), all = [];
	for (const { id, state, pages, url, options: { maxPages, extract } } of await list()) {
		const c = await open(id), rows = [];
		for (const { url, depth, status, verdict, location, contentType, bytes, title, data } of await c.pages()) {
			const body = verdict === "ok" ? [...await c.body(url)].join() : null;
			rows.push([url, depth, status, verdict, location, contentType, bytes, title, data, body]);
		}
		const problems = (await c.problems()).filter(({ kind }) => ["broken", "missing-anchor"].includes(kind));
		all.push([id, state, pages, url, maxPages, extract, rows, problems.map((p) => [p.kind, p.url, p.sources.map((s) => [s.url, s.text, s.line])])]);
	}
	return all`

const request = `const done = (r) => new Promise((resolve, reject) => { r.onsuccess = () => resolve(r.result); r.onerror = reject });`

func TestStoredCrawlsOfEveryFormatOpenWhole(t *testing.T) {
	t.Parallel()
	if *record != "" {
		recordFixture(t, *record)
	}
	files, _ := filepath.Glob("testdata/storage-v*.json.gz")
	if len(files) == 0 {
		t.Fatal("no fixtures")
	}
	for _, file := range files {
		var f fixture
		unzipped, err := gzip.NewReader(bytes.NewReader([]byte(read(t, "tests/manual/"+file))))
		if err != nil || json.NewDecoder(unzipped).Decode(&f) != nil {
			t.Fatal("cannot read", file)
		}
		tab := harness.Launch(t).Open(siteWith(t, map[string]string{"blank.html": ""}) + "blank.html")
		tab.Run(request+`
			const opening = indexedDB.open("spinneret", args[0]);
			opening.onupgradeneeded = () => {
				for (const [name, rows] of Object.entries(args[1])) {
					const store = opening.result.createObjectStore(name);
					for (const [key, isBlob, bytes] of rows) store.put(isBlob ? new Blob([new Uint8Array(bytes)]) : new Uint8Array(bytes), key);
				}
			};
			(await done(opening)).close()`, f.Version, f.Stores)
		if got := harness.Eval[any](tab, answers); !reflect.DeepEqual(got, f.Answers) {
			t.Errorf("%s reads as\n%v\nand was stored as\n%v", file, got, f.Answers)
		}
		// The unfinished crawl still knows what it had left. Its site is gone, so it is only asked to count.
		queued := harness.Eval[[2]int](tab, `
			const { list, open } = await api(), { id, queued } = (await list()).find(({ state }) => state === "limit");
			return [queued, (await (await open(id)).resume({ signal: AbortSignal.abort() })).queued]`)
		if queued[0] == 0 || queued[0] != queued[1] {
			t.Errorf("%s: %d URLs were queued, and a resume finds %d", file, queued[0], queued[1])
		}
	}
}

func recordFixture(t *testing.T, file string) {
	site := siteWith(t, map[string]string{
		"start.html": "<meta charset=utf-8><title>거미</title><link rel=stylesheet href=s.css>\n<a href=a.html#here>A</a>\n<a href=a.html#gone>B</a> <a href=gone>C</a> <a href=old/index.html>D</a> <a href=no>E</a> <a href=https://other.invalid/>F</a>",
		"a.html":     "<title>A</title><h1 id=here>Heading</h1>", "s.css": "a{background:url(i.png)}", "i.png": "\x89PNG\x00\xff", "robots.txt": "user-agent: *\ndisallow: /no",
	})
	tab := harness.Launch(t).Open(harness.Start(t).URL)
	tab.Run(`
		const { crawl } = await api();
		await crawl(args[0], { extract: { heading: "h1", links: "a@href" }, delay: 40 }).done;
		await crawl(args[0], { maxPages: 2 }).done`, site+"start.html")
	f := harness.Eval[fixture](tab, request+`
		const db = await done(indexedDB.open("spinneret")), stores = {};
		for (const name of db.objectStoreNames) {
			const store = db.transaction(name).objectStore(name), [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
			stores[name] = await Promise.all(values.map(async (v, i) => [keys[i], v instanceof Blob, [...await new Blob([v]).bytes()]]));
		}
		return { version: db.version, stores }`)
	f.Answers = harness.Eval[any](tab, answers)
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	if err := errors.Join(json.NewEncoder(zipped).Encode(f), zipped.Close(), os.WriteFile(file, out.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
}
