const log = console.log;
log('%s|%s|%s|%s|%s', 'a', -0, 1n, { a: { b: 1 } }, null, 'rest', [1]);
log('%d %i %f %j %O %c|%% %s', '4.5', 4.5, '1.5x', { a: 1 }, { a: 'x' }, 'color: red');
log('%s %s %d', new (class K { toString() { return 'own'; } })(), [1, [2]], {}); log('100%'); log(); log('%s');
log({ a: 1, 'b-c': "it's", $d: 'x\ny', [Symbol('s')]: undefined, n: { m: { o: { p: 1 }, q: [[1]], e: {} } } });
log([1, , , 4], Object.assign([1], { extra: true }), [], {}, [[]], new Array(5), ['a', `'"`]);
log(Array.from({ length: 120 }, (_, i) => i * 7), Array.from({ length: 26 }, (_, i) => 'x'.repeat(i % 5)));
log(new Map([[{ k: 1 }, new Set([1, 'a'])]]), new Map(), new WeakSet(), new Uint8Array(3), Buffer.from('hi'));
class P { x = 1; get y() { return 2; } } class Q extends P { static z = 1; }
log(new Q(), P, Q, class {}, function f() {}, async () => {}, function* g() {}, Object.assign(() => {}, { a: 1 }), Math.max);
log({ get a() { return 1; }, set b(v) {}, get c() { return 1; }, set c(v) {} }, Object.create(null), Object.create({ a: 1 }));
const c = { name: 'c' }; c.self = c; c.list = [c]; log(c);
log(new Date(0), /a/gi, new Number(1), new String('s'), Symbol('x'), (function () { return arguments; })(1), (function* () {})());
log({ long: 'word '.repeat(20), lines: `${'a'.repeat(50)}\n${'b'.repeat(50)}` }, [{ a: 1, b: { c: 2 } }, { [Symbol.toStringTag]: 'T' }]);
const bare = (e) => Object.assign(e, { stack: '' });
log({ e: bare(new TypeError('t')) }, Object.assign(bare(new Error('m', { cause: 1 })), { code: 'X' }));
const no = Promise.reject(3); no.catch(() => {});
log(Promise.resolve(42), new Promise(() => {}), no, [Promise.resolve({ a: 1 })], (async () => 'v')());
const later = Promise.resolve().then(() => 1); log(later); setTimeout(() => log(later), 1);
console.group('g'); log('a\nb', { x: 1 }); console.group(); console.info('deep'); console.groupEnd(); console.groupEnd();
console.count(); console.count(); console.count('k'); console.dir({ a: { b: { c: { d: 1 } } } }, { depth: null });
console.table([{ a: 1, b: 'x' }, { a: 22 }]); console.table(['p', 'q']);
process.stdout.write('a'); process.stdout.write('b\nc'); log('d');
log({ [Symbol.for('nodejs.util.inspect.custom')]: () => 'custom' }, require('util').inspect('s'), require('util').format('%s=%d', 'a', 1));
let seed = 1; const pick = (n) => (seed = (seed * 48271) % 2147483647) % n;
const value = (d) => [() => pick(10 ** pick(6)), () => 'w'.repeat(pick(14)), () => null,
  () => Array.from({ length: pick(12) }, () => value(d + 1 + pick(3))), () => new Set([value(d + 1), value(d + 1)]),
  () => Object.fromEntries(Array.from({ length: pick(6) }, (_, i) => ['key' + i, value(d + 1)]))][d > 3 ? pick(3) : d ? pick(6) : 3 + pick(3)]();
for (let i = 0; i < 150; i++) log(value(0));
