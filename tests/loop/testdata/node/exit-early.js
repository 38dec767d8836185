process.on('exit', (code) => console.log('exit', code));
Promise.resolve().then(() => console.log('never'));
try { process.exit(0); } catch { console.log('never'); } finally { console.log('never'); }
