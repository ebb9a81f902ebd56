// The project's files, by folder.
import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Workspace } from "../../../studio/workspace.js";
import { Button } from "../../widgets.js";
import { type FileAction, FileDialog } from "./file-dialog.js";

/** In a larger project, only the folders around the file in view begin open. */
const FEW_FILES = 30;
const { compare } = new Intl.Collator("en", { numeric: true });

interface FolderProps {
  /** Empty, or ending in a slash. */
  readonly folder: string;
  readonly paths: readonly string[];
  readonly current: string | undefined;
  readonly faulty: readonly string[];
  readonly isSmall: boolean;
  onOpen(path: string): void;
}

const kindOf = (path: string): string =>
  /\.m?ts$/i.test(path) ? "program" : /\.(ya?ml|map)$/i.test(path) ? "world" : "";

function Folder(props: FolderProps): VNode {
  const { folder, paths, current, faulty, isSmall, onOpen } = props;
  const within = paths.filter((path) => path.startsWith(folder));
  const files = within.filter((path) => !path.includes("/", folder.length));
  const folders = new Set(within.map((path) => path.slice(0, path.indexOf("/", folder.length) + 1)).filter(Boolean));
  return (
    <ul>
      {files.map((path) => (
        <li key={path}>
          <button
            type="button"
            class={`file ${kindOf(path)} ${faulty.includes(path) ? "is-faulty" : ""}`}
            title={path}
            aria-current={path === current ? "true" : undefined}
            onClick={() => onOpen(path)}
          >
            <span>{path.slice(folder.length)}</span>
          </button>
        </li>
      ))}
      {[...folders].map((inner) => (
        <li key={inner}>
          <details open={isSmall || current?.startsWith(inner)}>
            <summary>{inner.slice(folder.length, -1)}</summary>
            <Folder {...props} folder={inner} paths={within} />
          </details>
        </li>
      ))}
    </ul>
  );
}

interface FileListProps {
  readonly workspace: Workspace;
  readonly path: string | undefined;
  /** The files that have errors. */
  readonly faulty: readonly string[];
  onOpen(path: string): void;
  /** A file has been made, has gone, or both. */
  onChanged(made: string | undefined, gone: string | undefined): void;
}

export function FileList({ workspace, path, faulty, onOpen, onChanged }: FileListProps): VNode {
  const [asked, setAsked] = useState<{ readonly action: FileAction; readonly path: string }>();
  const list = useRef<HTMLDivElement>(null);
  const names = [...workspace.files.keys()];
  const tree = useMemo(() => {
    const paths = names.toSorted(compare);
    return <Folder folder="" current={path} isSmall={paths.length <= FEW_FILES} {...{ paths, faulty, onOpen }} />;
  }, [names.join("\0"), faulty.join("\0"), path, onOpen]);
  useEffect(() => void list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }), [path]);
  return (
    <nav class="files" aria-label="Files">
      <div class="scrolls" ref={list}>
        {tree}
      </div>
      <div class="file-actions">
        {(["New", "Rename", "Delete"] as const).map((action) => (
          <Button
            key={action}
            label={action}
            aria-label={`${action} file`}
            disabled={action !== "New" && path === undefined}
            onClick={() => setAsked({ action, path: path ?? "" })}
          />
        ))}
      </div>
      {asked && (
        <FileDialog
          key={asked.action}
          {...asked}
          workspace={workspace}
          onClose={(made, gone) => {
            setAsked(undefined);
            onChanged(made, gone);
          }}
        />
      )}
    </nav>
  );
}
