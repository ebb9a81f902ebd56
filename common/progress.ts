/** How far a long job has got, in its own unit. */
export type OnProgress = (done: number, total: number) => void;
