setTimeout(() => console.log('10 ms, overdue'), 10);
for (const end = Date.now() + 40; Date.now() < end; );
setTimeout(() => console.log('0 ms, set later'), 0);
