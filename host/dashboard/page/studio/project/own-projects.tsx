import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ProjectInfo } from "../../../studio/shelf.js";
import { Button } from "../../widgets.js";
import type { MenuPartProps } from "./props.js";

type Props = MenuPartProps & { readonly projects: readonly ProjectInfo[] };

export function OwnProjects({ workspace, projects, act, open }: Props): VNode {
  const { shelf } = workspace;
  // A `confirm` box would hold up the page, and with it the Stop button.
  const [doomed, setDoomed] = useState<string>();
  const opener = (id: string, label: string): VNode => (
    <Button label={label} class="item" aria-current={id === workspace.id} onClick={() => open(() => shelf.open(id))} />
  );
  const remove = (id: string): Promise<void> => {
    setDoomed(undefined);
    return (id === workspace.id ? open : act)(() => shelf.delete(id));
  };
  return (
    <>
      <h2>Your projects</h2>
      <ul>
        {shelf.folder && <li>{opener(shelf.folder.id, `${shelf.folder.name} (the folder)`)}</li>}
        {projects.map(({ id, name }) =>
          id === doomed ? (
            <li key={id} class="asking">
              <p>Delete {name} and all its files? This cannot be undone.</p>
              <Button label="Keep it" onClick={() => setDoomed(undefined)} />
              <Button label="Delete it" onClick={() => remove(id)} />
            </li>
          ) : (
            <li key={id}>
              {opener(id, name)}
              <Button label="Delete" class="quiet" aria-label={`Delete ${name}`} onClick={() => setDoomed(id)} />
            </li>
          ),
        )}
      </ul>
    </>
  );
}
