const lost = Promise.reject(7);
console.log(lost);
process.nextTick(() => console.log('tick'));
Promise.resolve().then(() => console.log('promise'));
setImmediate(() => console.log('never'));
