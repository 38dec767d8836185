process.on('uncaughtException', (e, origin) => console.log('caught', e.code ?? e.message, origin));
const both = (name) => { process.nextTick(console.log, name, 'tick'); queueMicrotask(() => console.log(name, 'micro')); };
both('main');
setImmediate(() => { both('a'); throw new Error('immediate'); });
setImmediate(() => {
  console.log('next immediate');
  Promise.reject('text');
  setImmediate(() => {
    process.nextTick(() => { throw new Error('tick'); });
    both('b');
    queueMicrotask(() => { throw new Error('microtask'); });
    setImmediate(() => console.log('last'));
  });
});
throw new Error('main');
