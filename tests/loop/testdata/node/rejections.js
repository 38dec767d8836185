process.on('unhandledRejection', (reason) => { console.log('unhandled', reason); process.nextTick(console.log, 'tick after'); });
process.on('rejectionHandled', () => console.log('handled late'));
const late = Promise.reject(1);
(async () => { await 0; throw 2; })();
Promise.reject(3).finally(() => console.log('finally'));
setImmediate(() => late.catch(() => console.log('caught')));
setImmediate(() => console.log('second immediate'));
