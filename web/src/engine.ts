import type { Library } from "./library";
import type { Actions, Options, Reply, Request } from "./protocol";

/** Work that was abandoned, which is no news to the user. */
export class Cancelled extends Error {}

/** A request that is `newest` drops those of its kind that still wait. One for a `spare` moment lets the others go first. */
type Turn = "next" | "newest" | "spare";

interface Job {
  request: Request;
  turn: Turn;
  settle: (reply: Reply | Cancelled) => void;
}

/** The library in a worker. It answers one request at a time, and can be stopped at any moment. */
export class Engine {
  private worker: Worker;
  private jobs: Job[] = [];

  constructor(
    private readonly library: Library,
    private readonly options: () => Options,
  ) {
    this.worker = this.start();
  }

  async ask<A extends keyof Actions>(action: A, text: string, details: Actions[A][0], turn: Turn = "next"): Promise<Actions[A][1]> {
    const reply = await new Promise<Reply | Cancelled>((settle) => {
      const request = { ...details, action, text, options: { ...this.options(), ...("options" in details ? details.options : {}) } };
      const stale = this.jobs.filter((job, index) => index > 0 && turn === "newest" && job.turn === turn && job.request.action === action);
      this.jobs = this.jobs.filter((job) => !stale.includes(job));
      for (const job of stale) job.settle(new Cancelled());
      if (this.jobs.push({ request, turn, settle }) === 1) this.worker.postMessage(request);
    });
    if (reply instanceof Cancelled) throw reply;
    if (reply.error !== undefined) throw new Error(reply.error);
    return reply as Actions[A][1];
  }

  get isBusy(): boolean {
    return this.jobs.length > 0;
  }

  cancel(): void {
    if (this.jobs.length === 0) return;
    this.restart();
    for (const job of this.jobs.splice(0)) job.settle(new Cancelled());
  }

  private start(): Worker {
    const worker = new Worker(this.library.workerScript, { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => (data.needs_second_part ? void this.askWhole() : this.finish(data));
    worker.onerror = () => this.finish({ error: "The solver stopped unexpectedly. Your text is kept." });
    worker.postMessage(this.library.module);
    return worker;
  }

  private restart(): void {
    this.worker.onmessage = null;
    this.worker.terminate();
    this.worker = this.start();
  }

  /** Asks the current request again, of the whole library. */
  private async askWhole(): Promise<void> {
    const [job] = this.jobs;
    const isWhole = await this.library.complete().then(() => true, () => false);
    if (!job || job !== this.jobs[0]) return;
    this.restart();
    if (isWhole) this.worker.postMessage(job.request);
    else this.finish({ error: "A part of the solver could not be loaded. Your work is kept. Check your connection, and then try again or reload the page." });
  }

  private finish(reply: Reply): void {
    if (reply.crashed) this.restart();
    this.jobs.shift()?.settle(reply);
    this.jobs.sort((one, other) => Number(one.turn === "spare") - Number(other.turn === "spare"));
    if (this.jobs[0]) this.worker.postMessage(this.jobs[0].request);
  }
}
