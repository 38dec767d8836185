var shared = 1;
function declared() { return this === window; }
let own = 2;
console.log(window.shared, window.own, window.declared(), this === globalThis, self === window);
console.log(typeof process, typeof require, typeof setImmediate, typeof setTimeout(() => {}));
setTimeout(function (a, b) { console.log(this === window, a, b); }, 0, 'a', 'b');
setTimeout('console.log("text")');
clearTimeout(setTimeout(() => console.log('never')));
let n = 0;
const id = setInterval(() => { console.log('beat', ++n); if (n == 3) clearInterval(id); }, 10);
