console.log(this, typeof import.meta.url);
setTimeout(() => console.log('timer'));
Promise.resolve().then(() => console.log('promise'));
await null;
console.log('after await');
await new Promise(requestAnimationFrame);
export const done = console.log('after frame');
