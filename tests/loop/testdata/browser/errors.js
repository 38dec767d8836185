window.onerror = (message) => { console.log('onerror', message); };
addEventListener('unhandledrejection', (e) => console.log('unhandled', e.reason));
addEventListener('rejectionhandled', (e) => console.log('handled late', e.reason));
const late = Promise.reject('late'), saved = Promise.reject('saved');
setTimeout(() => { console.log('timer 1'); saved.catch(() => {}); queueMicrotask(() => console.log('after')); throw new Error('timer'); });
setTimeout(() => { console.log('timer 2'); setTimeout(() => late.catch(() => console.log('caught'))); });
queueMicrotask(() => { throw new TypeError('microtask'); });
Promise.resolve().then(() => console.log('promise'));
throw new Error('script');
