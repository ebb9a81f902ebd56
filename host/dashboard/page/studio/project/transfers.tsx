// Takes a project out of the studio, as files or as a link, and brings files in.
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Shelf } from "../../../studio/shelf.js";
import { Button, counted } from "../../widgets.js";
import type { MenuPartProps } from "./props.js";

/** A browser may ask where to save before it reads the file. */
const DOWNLOAD_LIFE_MS = 600_000;

export function saveToFiles(shelf: Shelf): void {
  const { name, bytes } = shelf.archive();
  const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/zip" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFE_MS);
}

function Chooser({ workspace, open, isFolder }: MenuPartProps & { readonly isFolder: boolean }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const take = async (element: HTMLInputElement): Promise<void> => {
    const files = [...(element.files ?? [])].map((file) => ({
      path: file.webkitRelativePath || file.name,
      size: file.size,
      read: async () => new Uint8Array(await file.arrayBuffer()),
    }));
    // The same file can then be chosen again.
    element.value = "";
    await open(() => workspace.shelf.openFiles(files));
  };
  return (
    <>
      <Button label={isFolder ? "Open a folder" : "Open a zip or files"} onClick={() => input.current?.click()} />
      <input
        type="file"
        hidden
        multiple
        ref={input}
        {...(isFolder && { webkitdirectory: true })}
        onChange={({ currentTarget }) => take(currentTarget)}
      />
    </>
  );
}

function Link({ shelf, url, paths }: ReturnType<Shelf["link"]> & { readonly shelf: Shelf }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const [isCopied, setCopied] = useState(false);
  const copy = (): void => {
    input.current?.select();
    // Plain http has no `navigator.clipboard`.
    setCopied(document.execCommand("copy"));
  };
  return (
    <>
      <div class="row">
        <label class="field">
          <span>Link</span>
          <input readOnly ref={input} value={url} onFocus={({ currentTarget }) => currentTarget.select()} />
        </label>
        <Button label={isCopied ? "Copied" : "Copy"} onClick={copy} />
      </div>
      <p class="hint">
        It holds a copy of {paths.length > 3 ? counted(paths.length, "file") : paths.join(", ")}.
        {shelf.folder && " Its address works only on this computer. For others, put their studio's before the #."}
      </p>
    </>
  );
}

export function Transfers(props: MenuPartProps): VNode {
  const { act, workspace } = props;
  const { shelf } = workspace;
  const [link, setLink] = useState<ReturnType<Shelf["link"]>>();
  return (
    <>
      <div class="transfers">
        <Button label="Save to files" onClick={() => act(() => saveToFiles(shelf))} />
        <Button label="Share as a link" onClick={() => act(() => setLink(shelf.link()))} />
        <Chooser {...props} isFolder={false} />
        <Chooser {...props} isFolder />
      </div>
      {link && <Link key={link.url} shelf={shelf} {...link} />}
    </>
  );
}
