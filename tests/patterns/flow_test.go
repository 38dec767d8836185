package patterns_test

import (
	"testing"

	"spinneret/tests/harness"
)

const flowPrelude = `
	const { series, each, eachSeries, eachLimit, Future, TaskQueue } = await api();
	const tick = () => new Promise((resolve) => setTimeout(resolve));
	const failure = (result) => result.then(() => "no failure", (error) => error);
	const log = [], thing = { big: 1n }, boom = new Error("boom");
	let flying = 0, peak = 0;
	const work = async (item) => { log.push(item); peak = Math.max(peak, ++flying); await tick(); await tick(); flying--; return item; };
	return String(await (async () => {`

func TestTheHelpersFromJavaScript(t *testing.T) {
	page := harness.Launch(t).Open(harness.Static(t))
	for name, c := range map[string]struct{ script, want string }{
		"series takes every style of task, and keeps values as they are": {`
			const got = await series([(done) => setTimeout(done, 1, null, thing), async () => 2n, () => -0, () => {}]);
			return [got[0] === thing, got[1] === 2n, Object.is(got[2], -0), got.length]`, "true,true,true,4"},
		"series stops at an error, however it comes": {`
			for (const task of [(done) => done(boom), () => Promise.reject(boom), () => { throw boom }])
				log.push(await failure(series([task, () => log.push("ran")])) === boom);
			return [log, await failure(series([() => Promise.reject()])) === undefined]`, "true,true,true,true"},
		"each starts all, in order":  {`await each(new Set([1, 2, 3, 4]), work); return [log, peak]`, "1,2,3,4,4"},
		"eachSeries runs one":        {`await eachSeries([1, 2, 3], work); return [log, peak]`, "1,2,3,1"},
		"eachLimit keeps its limit":  {`await eachLimit([1, 2, 3, 4, 5], 2, work); return [log, peak]`, "1,2,3,4,5,2"},
		"many tasks that never wait": {`await eachSeries(Array(5000).keys(), (_, done) => done(null, flying++)); return flying`, "5000"},
		"the final callback comes once, and never at once": {`
			const all = each([1, 2], (_, done) => { done(boom); done(boom); done() }, (error) => log.push(error === boom));
			log.push("returned");
			await failure(all); await tick();
			return log`, "returned,true"},
		"an error aborts the others and starts no more": {`
			const error = await failure(eachLimit([1, 2, 3], 2, (item, done) => {
				log.push(item);
				if (item === 2) done(boom); else done.signal.onabort = () => log.push("aborted");
			}));
			return [log, error === boom]`, "1,2,aborted,true"},
		"a signal cancels with its reason": {`
			const controller = new AbortController(), options = { signal: controller.signal };
			const errors = [await failure(eachSeries([1, 2], (item, _) => { log.push(item); controller.abort(boom) }, options)),
				await failure(series([() => log.push("ran")], options))];
			return [log, errors.map((error) => error === boom)]`, "1,true,true"},
		"bad arguments are named": {`
			const errors = await Promise.all([eachLimit([1], 0, work), series([tick()]), (async () => new TaskQueue(NaN))()].map(failure));
			return errors.map(({ name }) => name)`, "RangeError,TypeError,RangeError"},
		"futures chain and join": {`
			const first = new Future((done) => setTimeout(done, 2, null, 20)).then((n) => new Future(() => n + 1));
			const [n, same] = await Future.all([first, Promise.resolve(thing)]);
			return [n, same === thing]`, "21,true"},
		"a future's failure skips to its handler": {`
			const stuck = new Future((_) => {}), failed = new Future(() => { throw boom }).then(() => log.push("ran"));
			const thrown = new Future(() => 1).then(() => { throw boom }, () => log.push("wrong handler"));
			return [await failure(Future.all([stuck, failed, thrown])) === boom, await failure(thrown) === boom, log.length]`, "true,true,0"},
		"a signal cancels a chain": {`
			const controller = new AbortController();
			const chain = new Future((_) => controller.abort(boom), controller).then(() => log.push("ran"));
			return [await failure(chain) === boom, log.length]`, "true,0"},
		"a queue keeps order and its limit, also for tasks that its tasks push": {`
			const queue = new TaskQueue(2);
			const spider = (n) => queue.push(async () => { await work(n); if (n < 4) [2 * n, 2 * n + 1].forEach(spider) });
			spider(1);
			await queue.idle();
			return [log, peak]`, "1,2,3,4,5,6,7,2"},
		"a failed task frees its slot": {`
			const queue = new TaskQueue(1);
			queue.push((done) => done(boom), (error) => log.push(error === boom));
			return [await queue.push(() => thing) === thing, log]`, "true,true"},
		"a queue pauses, and its limit can change": {`
			const queue = new TaskQueue(1);
			queue.pause();
			for (const n of [1, 2, 3, 4]) queue.push(() => work(n));
			await series([tick, tick]);
			const paused = [queue.waiting, queue.running];
			queue.limit = 3;
			queue.resume();
			await queue.idle();
			return [paused, log, peak]`, "4,0,1,2,3,4,3"},
		"cancelling a queue fails running, waiting and later tasks": {`
			const queue = new TaskQueue(1);
			const results = [queue.push(({ signal }) => { signal.onabort = () => log.push("aborted"); queue.cancel(boom) }), queue.push(work)].map(failure);
			await queue.idle();
			results.push(failure(queue.push(work)));
			return [(await Promise.all(results)).map((error) => error === boom), log]`, "true,true,true,aborted"},
		"the page does not come to look like Node": {`await series([]); return [typeof process, typeof path]`, "undefined,undefined"},
	} {
		if got := harness.Eval[string](page, flowPrelude+c.script+"})())"); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
