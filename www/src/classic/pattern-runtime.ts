// Go's runtime support, for the programs that run on the page and not in a worker. api/onpage.ts loads it.
import "wasm_exec";
