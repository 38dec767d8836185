const fs = require('fs');
const fd = fs.openSync('a.txt', 'w');
fs.writeFileSync(fd, 'abcde');
fs.close(fd, () => {
  const stream = fs.createReadStream('a.txt', { encoding: 'utf8', highWaterMark: 2 });
  for (const name of ['ready', 'data', 'end', 'close']) stream.on(name, (...args) => console.log(name, ...args));
  stream.on('close', async () => {
    for await (const chunk of fs.createReadStream('a.txt')) console.log(chunk);
    fs.createReadStream('missing').on('error', (e) => console.log(e.code)).on('close', unread);
  });
});
function unread() {
  const stream = fs.createReadStream('a.txt');
  stream.close();
  stream.on('close', () => console.log('closed unread'));
  setImmediate(() => console.log('immediate'));
}
