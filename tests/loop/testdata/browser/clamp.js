let depth = 0;
(function nest() {
  if (++depth > 8) return;
  const level = depth;
  setTimeout(() => { console.log('timer', level); nest(); }, 0);
  // A message has no clamp, so it overtakes the timer once that is clamped.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => console.log('message', level);
  port2.postMessage(0);
})();
