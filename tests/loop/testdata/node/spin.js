let fired = false;
setTimeout(() => { fired = true; }, 200);
(function spin() { if (fired) console.log('the timer got a turn'); else setImmediate(spin); })();
const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));
let sum = 0;
for (let i = 0; i < 1e3; i++) sum += i;
console.log(fib(12), sum);
