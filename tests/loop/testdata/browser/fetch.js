(async () => {
  const slow = fetch('/data?delay=300').then((r) => r.json()).then((v) => console.log('slow', v.path));
  const missing = await fetch('/missing');
  console.log(missing.ok, missing.status, await missing.text());
  await slow;
  await fetch('/blog', { signal: AbortSignal.timeout(10) }).catch((e) => console.log(e.name));
})();
