const timers = require('node:timers/promises');
const { promisify } = require('util');
const ticks = (name) => { let p = Promise.resolve(); for (let i = 0; i < 9; i++) p = p.then(() => console.log(name, i)); };
(async () => {
  await new Promise((done) => {
    let n = 0;
    setInterval(function (a) { console.log(a, ++n, this.hasRef()); if (n == 3) { clearInterval(+this); done(); } }, 2, 'beat');
  });
  await new Promise((done) => { let n = 0; const t = setTimeout(() => (console.log('refreshed', n), n++ ? done() : t.refresh()), 1); });
  clearImmediate(setImmediate(() => console.log('never')));
  setTimeout(() => console.log('unref'), 1).unref();
  console.log(await promisify(setTimeout)(20, 'promisified'), await timers.setImmediate('immediate'));
  let beats = 0;
  for await (const v of timers.setInterval(2, 'v')) if (++beats == 2) break;
  const control = new AbortController();
  const aborted = timers.setTimeout(5000, 0, { signal: control.signal }).catch((e) => console.log(e.name, e.code, e.message));
  control.abort();
  ticks('abort');
  await aborted;
  await timers.scheduler.wait(5);
  try { setTimeout('text'); } catch (e) { console.log(e.code, e.message); }
  // Late timers run list by list, not deadline by deadline.
  const block = (ms) => { for (const end = Date.now() + ms; Date.now() < end; ); };
  setTimeout(() => console.log('10, first'), 10);
  setTimeout(() => console.log('150'), 150);
  block(160);
  setTimeout(() => console.log('10, second'), 10);
  block(20);
})();
