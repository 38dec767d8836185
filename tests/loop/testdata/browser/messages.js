const { port1, port2 } = new MessageChannel();
port1.onmessage = ({ data }) => { console.log('port', data); queueMicrotask(() => console.log('microtask', data)); setTimeout(() => console.log('timer of', data)); };
addEventListener('message', ({ data }) => console.log('window', data));
setTimeout(() => console.log('timer 1'));
port2.postMessage(1);
postMessage('w', '*');
port2.postMessage(2);
setTimeout(() => console.log('timer 2'));
