process.on('exit', (code) => console.log('exit', code));
setTimeout(() => {
  Promise.resolve().then(() => console.log('never'));
  process.nextTick(() => console.log('never'));
  throw new Error('boom');
}, 1);
setTimeout(() => console.log('never'), 1);
