const fs = require('fs');
const fsp = require('fs/promises');
const path = require('path');
fs.readFile('missing.txt', (error) => {
  console.log(error.code, error.message, error.errno, error.syscall);
  fs.writeFile('a.txt', 'héllo', async (...args) => {
    console.log(args, fs.existsSync('a.txt'), fs.readFileSync('a.txt'));
    await fsp.appendFile('a.txt', '!');
    await fsp.mkdir('d/e', { recursive: true });
    await fsp.rename('a.txt', path.join('d', 'b.txt'));
    console.log(await fs.promises.readFile('d/b.txt', 'utf8'), await fsp.readdir('d'), (await fsp.stat('d/b.txt')).size);
    setTimeout(() => console.log('timer'), 0);
    setImmediate(() => console.log('immediate'));
    await require('timers/promises').setTimeout(20);
    await fsp.unlink('d/b.txt');
    await fsp.access('d/b.txt').catch((e) => console.log(e.message));
    console.log((await require('util').promisify(fs.readFile)(__filename)).toString().slice(0, 8));
    console.log(path.extname('a/b.tar.gz'), path.dirname('/a/b/'), path.basename('/a/b.js', '.js'));
  });
});
