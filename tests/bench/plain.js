// The crawler that one would write first in a tab: fetch, DOMParser, and one IndexedDB transaction for each page.
globalThis.timePlainCrawl = async (start, concurrency) => {
  const began = performance.now();
  const opening = indexedDB.open("plain");
  opening.onupgradeneeded = () => opening.result.createObjectStore("pages");
  await new Promise((resolve) => opening.addEventListener("success", resolve));

  const { origin } = new URL(start);
  const seen = new Set([start]);
  const queue = [start];

  async function visit(url) {
    const response = await fetch(url, { cache: "no-store" });
    const body = await response.arrayBuffer();
    if (response.ok && response.headers.get("content-type")?.includes("html")) {
      const page = new DOMParser().parseFromString(new TextDecoder().decode(body), "text/html");
      for (const a of page.querySelectorAll("a[href]")) {
        const link = URL.parse(a.getAttribute("href"), url)?.href.split("#")[0];
        if (link?.startsWith(`${origin}/`) && !seen.has(link)) {
          seen.add(link);
          queue.push(link);
        }
      }
    }
    const transaction = opening.result.transaction("pages", "readwrite");
    transaction.objectStore("pages").put(body, url);
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
  }

  await new Promise((resolve, reject) => {
    let running = 0;
    const next = () => {
      while (running < concurrency && queue.length > 0) {
        running++;
        visit(queue.shift()).then(() => {
          running--;
          next();
        }, reject);
      }
      if (running === 0) resolve();
    };
    next();
  });
  return performance.now() - began;
};
