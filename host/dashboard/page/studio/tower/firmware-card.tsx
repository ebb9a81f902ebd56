import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { decodeText } from "../../../../../common/decode-text.js";
import { causeOf, UserError } from "../../../../../common/user-error.js";
import { describeFirmware, MAX_FIRMWARE_FILE_BYTES, OVERWRITES_ALL } from "../../../../link/load-firmware.js";
import { type FirmwareImage, parseFirmware } from "../../../../protocol/firmware-file.js";
import { LOADING_FIRMWARE } from "../../../studio/tower-view.js";
import { Button, Card, Warning } from "../../widgets.js";
import { type CardProps, needsFirmware } from "./connection-card.js";

type Picked = { readonly name: string; readonly image: FirmwareImage } | { readonly problem: string };

async function read(file: File): Promise<Picked> {
  const { name } = file;
  try {
    if (file.size > MAX_FIRMWARE_FILE_BYTES) throw new Error("it is too large to be firmware");
    return { name, image: parseFirmware(decodeText(new Uint8Array(await file.arrayBuffer()))) };
  } catch (error) {
    if (error instanceof UserError) return { problem: `${name}: ${error.message}` };
    return { problem: `Cannot read ${name}: ${causeOf(error)}. Choose an .lgo or .srec file.` };
  }
}

export function FirmwareCard({ brick, tower, isBusy }: CardProps): VNode {
  const [picked, setPicked] = useState<Picked>();
  const input = useRef<HTMLInputElement>(null);
  if (tower.activity === LOADING_FIRMWARE) {
    const { progress } = tower;
    return (
      <Card title="Firmware">
        <p>Loading. Keep this page open, and leave the brick and the tower where they are.</p>
        <div class="row">
          {progress === undefined ? (
            <progress aria-label={LOADING_FIRMWARE} />
          ) : (
            <progress value={progress} aria-label={LOADING_FIRMWARE} />
          )}
          <b>{Math.floor(100 * (progress ?? 0))}%</b>
          <Button label="Cancel" onClick={() => brick.cancel()} />
        </div>
      </Card>
    );
  }
  if (picked && "image" in picked) {
    const load = (): void => {
      setPicked(undefined);
      void brick.loadFirmware(picked.image);
    };
    return (
      <Card title="Firmware">
        <p>{describeFirmware(picked.name, picked.image)}</p>
        <Warning>{OVERWRITES_ALL}</Warning>
        <div class="row">
          <Button label="Erase and load" class="leads" disabled={isBusy || !tower.name} onClick={load} />
          <Button label="Cancel" onClick={() => setPicked(undefined)} />
          {!tower.name && <span class="hint">Connect a tower first.</span>}
        </div>
      </Card>
    );
  }
  const pick = async (field: HTMLInputElement): Promise<void> => {
    const [file] = field.files ?? [];
    if (file) setPicked(await read(file));
    field.value = "";
  };
  return (
    <Card title="Firmware">
      <p>
        A brick loses LEGO's firmware when its batteries are out for long, and runs no program until it has it again.
      </p>
      <p class="hint">
        The usual file is firm0328.lgo. It comes with the Robotics Invention System's software, and with the downloads
        of NQC and of Bricx Command Center. It stays on this computer.
      </p>
      {picked && <Warning>{picked.problem}</Warning>}
      <div class="row">
        <Button
          label="Choose a firmware file…"
          class={needsFirmware(tower) ? "leads" : ""}
          disabled={!tower.name}
          onClick={() => input.current?.click()}
        />
        {!tower.name && <span class="hint">Connect a tower first.</span>}
      </div>
      <input
        ref={input}
        type="file"
        hidden
        aria-label="Firmware file"
        onChange={({ currentTarget }) => pick(currentTarget)}
      />
    </Card>
  );
}
