// Says what to do where the app cannot run. A classic script, because modules do not load from file://.

function obstacle(): string | undefined {
  if (location.protocol === "file:") {
    return "Spinneret cannot run from a file. Run “make run” or “spinneret”, or serve this folder with any static file server, and open the address that it prints.";
  }
  if (typeof WebAssembly === "undefined") {
    return "Spinneret needs WebAssembly, which this browser lacks or has turned off. Turn it on, or use a current Chrome, Edge or Firefox.";
  }
  if (typeof indexedDB === "undefined" || !indexedDB) {
    return "Spinneret keeps crawls in IndexedDB, which this browser lacks or has turned off. Allow this site to store data, or use a current Chrome, Edge or Firefox.";
  }
  if (!isSecureContext) {
    return "Spinneret needs a secure address, to lock a crawl to one tab. Open it through https, localhost or 127.0.0.1.";
  }
  if (!("withResolvers" in Promise)) return "This browser is too old for Spinneret. Please update it.";
  return undefined;
}

const message = obstacle();
const notice = document.getElementById("notice");
if (message && notice) {
  notice.textContent = message;
  notice.setAttribute("role", "alert");
}
