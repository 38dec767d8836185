function Set() { this.items = []; }
function Symbol(executor) { executor((value) => setTimeout(() => this.callback(value))); }
Symbol.prototype.then = function (callback) { this.callback = callback; };
new Symbol((resolve) => resolve(1)).then((value) => console.log('own', value, new Set().items.length));
(async () => { await 0; console.log('native'); })();
