// Fetches the library: its first part at once, and its second when a request needs it.
import { SECOND_PART, joined } from "./parts.js";

export async function fetched(name: string): Promise<Response> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`The page could not load ${name}.`);
  return response;
}

const bytesOf = async (response: Response): Promise<Uint8Array<ArrayBuffer>> => new Uint8Array(await response.arrayBuffer());

export class Library {
  private completing: Promise<void> | undefined;

  private constructor(
    public module: WebAssembly.Module,
    private readonly firstPart: Uint8Array,
    /** The address of a copy in memory, so that a worker can be replaced when the connection is gone. */
    readonly workerScript: string,
  ) {}

  static async load(): Promise<Library> {
    const [response, script] = await Promise.all([fetched("puz.wasm"), fetched("worker.js").then(bytesOf)]);
    // Streaming compiles during the download, but needs a host that knows the file's type.
    const streamed = response.headers.get("content-type") === "application/wasm" ? WebAssembly.compileStreaming(response.clone()) : undefined;
    const [bytes, module] = await Promise.all([bytesOf(response), streamed]);
    const workerScript = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    return new Library(module ?? (await WebAssembly.compile(bytes)), bytes, workerScript);
  }

  /** Makes `module` the whole library. After a failure, the next call tries again. */
  complete(): Promise<void> {
    return (this.completing ??= this.join().catch((error: unknown) => {
      this.completing = undefined;
      throw error;
    }));
  }

  private async join(): Promise<void> {
    const [name] = WebAssembly.Module.customSections(this.module, SECOND_PART);
    const secondPart = await bytesOf(await fetched(new TextDecoder().decode(name)));
    this.module = await WebAssembly.compile(joined(this.firstPart, secondPart));
  }
}
