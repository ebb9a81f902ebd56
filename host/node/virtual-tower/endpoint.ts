/** Where a served tower can be reached. */
export interface Endpoint {
  /** What to pass as `--port`. */
  readonly portName: string;
  /** Rejects if the endpoint breaks down. */
  readonly failure: Promise<never>;
  close(): void;
}
