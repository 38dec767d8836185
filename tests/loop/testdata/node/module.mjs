log('hoisted', typeof sleep, this);
import fs, { readFileSync as read } from 'node:fs';
import * as timers from 'timers/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import EventEmitter, { once } from 'events';
import 'node:util';
export function log(...args) { console.log(...args); }
export const a = 1, b = await 2;
export default async () => {}
export { a as c };
log(read === fs.readFileSync, typeof timers.setImmediate, typeof require, b, import.meta.url.startsWith('file:'));
setTimeout(() => log('timer'), 0);
setImmediate(() => log('immediate'));
process.nextTick(() => log('tick'));
await null;
log('after await');
log(await sleep(30, 'slept'));
import('node:path').then((path) => log(path.default.join('a', '..', 'b')));
let p = Promise.resolve();
for (let i = 0; i < 20; i++) p = p.then(() => log(i));
const e = new EventEmitter();
setImmediate(() => e.emit('go', 1, 2));
log(await once(e, 'go'));
try { undeclared = 1; } catch (error) { log(error.name); }
