const EventEmitter = require('events');
const util = require('util');
const assert = require('node:assert');
function Old() { EventEmitter.call(this); }
util.inherits(Old, EventEmitter);
class New extends EventEmitter {}
const e = new New();
const b = () => console.log('b');
e.on('newListener', (name) => console.log('new', name));
e.on('x', function () { console.log('a', this === e); e.off('x', b); }).on('x', b).prependOnceListener('x', () => console.log('first'));
console.log(e.emit('x'), e.emit('x'), e.listenerCount('x'), e.eventNames(), new Old().emit('x'), e instanceof EventEmitter);
try { e.emit('error', 'text'); } catch (error) { console.log(error.code, error.message); }
const quiet = new Old();
EventEmitter.once(quiet, 'go').then(console.log);
(async () => { for await (const [v] of EventEmitter.on(quiet, 'go')) { console.log('on', v); if (v == 2) break; } console.log('left'); })();
quiet.emit('go', 1); quiet.emit('go', 2);
util.callbackify(async (n) => n + 1)(1, console.log);
util.promisify((n, cb) => cb(new Error('no')))(1).catch((error) => console.log(error.message));
let p = Promise.resolve();
for (let i = 0; i < 7; i++) p = p.then(() => console.log('tick', i));
const target = new EventTarget();
target.addEventListener('ping', (event) => console.log(event.type), { once: true });
target.dispatchEvent(new Event('ping'));
assert.deepStrictEqual({ a: [1], b: 2 }, { b: 2, a: [1] });
try { assert.strictEqual(1, 2); } catch (error) { console.log(error.name, error.code, error.message); }
const { port1, port2 } = new MessageChannel();
port2.on('message', (data) => { console.log('message', data); port2.close(); });
port1.postMessage({ a: 1 });
setImmediate(() => console.log('immediate'));
