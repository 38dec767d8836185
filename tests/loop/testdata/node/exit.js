let rounds = 0;
process.on('beforeExit', (code) => { console.log('beforeExit', code); if (rounds++ < 2) setImmediate(() => console.log('more')); });
process.on('exit', () => { console.log('exit'); setTimeout(() => console.log('never')); Promise.resolve().then(() => console.log('promise')); });
setTimeout(() => console.log('never'), 60000).unref();
