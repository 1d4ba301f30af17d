// Runs the library off the page's thread. The first message is the compiled module.
import initialize, { answer, decode } from "../generated/puz_wasm.js";
import { MISSING } from "./parts.js";
import type { Reply, Request } from "./protocol";

let ready: Promise<{ memory: WebAssembly.Memory }> | undefined;

function reply({ bytes, ...request }: Request, memory: WebAssembly.Memory): Reply {
  try {
    return JSON.parse(answer(JSON.stringify(bytes ? { ...request, text: decode(bytes) } : request))) as Reply;
  } catch {
    if (new DataView(memory.buffer).getUint32(0, true) === MISSING) return { needs_second_part: true };
    // A failed allocation and a panic both abort the module, and a full stack throws.
    return { error: "The solver ran out of memory, or met a fault of its own. Your work is kept.", crashed: true };
  }
}

addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | Request>) => {
  if (data instanceof WebAssembly.Module) {
    ready = initialize({ module_or_path: data });
  } else {
    void ready?.then(({ memory }) => postMessage(reply(data, memory)));
  }
});
