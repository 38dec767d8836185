#!/usr/bin/env node
const log = console.log
outer: for (let i = 0; i < 3; i++) inner: for (const j of [0, 1, 2]) { if (j == 1) continue outer; if (i == 2) break outer; log(i, j) }
block: { log('in'); break block }
let n = 0
do n++; while (n < 3) log(n)
if (n) log('a')
else if (!n) log('b'); else;
switch (n) { case 3:log('three')
  default: { log('falls') } }
for (var k in { a: 1, b: 2 }) ;
log(k, this === module.exports, typeof require, require.main === module, arguments.length)
function hoist(p) { log(typeof a, typeof p, a.name); var a = 1; function a() {} function p() {} return a }
log(hoist(1))
function twice() { 'use strict'; function f() { return 1 } function f() { return 2 } return [f(), this] }
log(twice())
function annex() { function f() { return 1 } { function f() { return 2 } } return f() }
log(annex())
function sloppy(a) { a = 2; return [arguments[0], this === globalThis, new.target] }
log(sloppy(1))
class A { static #n = 0; static all = []; #v = () => this; static { A.all.push(++A.#n) } get x() { return this.#v() === this } set x(v) { log('set', v) }
  static has(o) { return #v in o } *[Symbol.iterator]() { yield* [1, 2]; yield
  [3].length } static async *ag() {} }
class B extends A { constructor(...r) { super(); this.r = r } get x() { return !super.x } }
log(new A().x, new B(1).x, A.all, A.has({}), [...new B()], new B(1, 2))
const curry = a => b => (c = () => a) => ({ sum: a + b + c() }), seq = () => (1, 2), empty = () => {}
log(curry(1)(2)(), seq(), empty(), curry.name, curry.length, (() => {}).name)
log(String(curry), `${twice}`.length, String(Object.getOwnPropertyDescriptor(A.prototype, 'x').get), String(A.has), String(B))
const tag = (s, ...v) => s.raw.join('|') + v
log(tag`a${1}b${(() => 2)()}`, null?.x ?? 1_000n, /(?<y>\d)/v.exec('a1').groups.y)
function fin() { try { return 'try' } finally { log('finally') } }
log(fin())
with ({ w: 5 }) log(w)
log(eval('n + 1'), new Function('a', 'return a * 2')(4))
try { undefinedName } catch ({ name, message }) { log(name, message) }
try { tdz; let tdz } catch (e) { log(e.message) }
try { ({}).nope() } catch (e) { log(e.message) }
function* g() { try { const x = yield(1); log(x, yield) } finally { log('closed') } }
const it = g(); log(it.next(), it.next('x'), it.return(7))
;(async()=>{await(0);log(typeof await 1,-await 2,(await{a:1}).a,`${await await 3}`,new(await Array)(2).length)
for await(const x of[Promise.resolve(1),2])log(x)
async function* ag(){try{yield 1;yield 2}finally{await 0;log('ag closed')}}
for await(const x of ag()){log(x);break}
async function* r(){return log('r'),5}log(await r().next())})()
let p = Promise.resolve(); for (let i = 0; i < 30; i++) p = p.then(() => log('t' + i))
const depth = (d) => d ? 1 + depth(d - 1) : 0
log(depth(3000))
try { (function f() { f() })() } catch (e) { log(e instanceof RangeError, e.message) }
return
log('unreachable') // no line break after this comment
