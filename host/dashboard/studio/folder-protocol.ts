// What the page and `rcxc studio` say to each other, as JSON. Bytes are in base 64.

/** The server marks the page with this, in its root's `data-folder`. */
export interface ServedFolder {
  /** Every request names it, since another folder may be served at the same port later. */
  readonly id: string;
  readonly name: string;
}

/** POST /folder/read */
export interface ReadRequest {
  readonly folder: string;
  /** The versions that the page has, by path. */
  readonly known: Readonly<Record<string, string>>;
}

/** Every file. One that the page has already comes without its bytes. */
export type ReadReply = readonly { readonly path: string; readonly bytes?: string }[];

/** POST /folder/save. The reply is whether it was saved. */
export interface SaveRequest {
  readonly folder: string;
  readonly path: string;
  readonly bytes?: string;
  readonly ancestors: readonly string[];
}
