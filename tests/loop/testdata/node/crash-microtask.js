queueMicrotask(() => { throw new Error('boom'); });
queueMicrotask(() => console.log('never'));
console.log('sync');
