// Which cells may hold the fields of an object in place of the object. Nothing can tell the two apart as long as the
// objects never change, their identity is never asked for, and no copy is seen half done. Lowering tries it for a cell
// that it would otherwise refuse, and goes back to the refusal if a run finds one of those.
import { addTo } from "../../../common/add-to.js";
import type { Builder } from "../builder.js";
import type { Context } from "../context.js";
import { leavesOf, type Owner, type Value } from "../values/values.js";
import type { FieldFacts, Shape } from "./mutability.js";
import { isReferent } from "./referents.js";

/** What one run of lowering has found out about copies. */
export class Copying {
  private readonly proposed = new Map<FieldFacts, Shape>();
  private readonly ruledOut = new Set<FieldFacts>();
  /** The objects that were copied into a cell or read out of one, and those cells. */
  private readonly copied = new Map<Owner, FieldFacts[]>();
  /** Each read of a cell makes an object of its own, where JavaScript would give the one that was put in. */
  private readonly snapshots = new Map<Value, FieldFacts>();
  private readonly changed = new Set<Owner>();
  /** The objects that a task has changed in the turn that made them, before it copied them. */
  private readonly preparedBy = new Map<Owner, Builder>();

  constructor(private readonly context: Context) {}

  propose(fieldFacts: FieldFacts, shape: Shape): void {
    if (!fieldFacts.cannotBeCopied && !this.proposed.has(fieldFacts)) this.proposed.set(fieldFacts, shape);
  }

  ruleOut(fieldFacts: FieldFacts): void {
    this.ruledOut.add(fieldFacts);
  }

  noteCopied(owner: Owner, fieldFacts: FieldFacts): void {
    const preparer = this.preparedBy.get(owner);
    if (preparer && preparer !== this.context.builder) this.ruleOut(fieldFacts);
    addTo(this.copied, owner, fieldFacts);
  }

  noteSnapshot(snapshot: Value, fieldFacts: FieldFacts): void {
    this.snapshots.set(snapshot, fieldFacts);
  }

  noteWrite(owner: Owner | undefined): void {
    if (!owner) return;
    const { context } = this;
    if (owner.birth.body === context.now().body && !this.copied.has(owner)) this.preparedBy.set(owner, context.builder);
    else this.changed.add(owner);
  }

  noteComparison(one: Value, other: Value): void {
    if (this.snapshots.size === 0 || !leavesOf(other).some(isReferent)) return;
    for (const leaf of leavesOf(one)) {
      const fieldFacts = this.snapshots.get(leaf);
      if (fieldFacts) this.ruleOut(fieldFacts);
    }
  }

  /** For a run that has learnt nothing else. Says whether lowering must run again. */
  settle(hasErrors: boolean): boolean {
    for (const owner of this.changed) for (const fieldFacts of this.copied.get(owner) ?? []) this.ruleOut(fieldFacts);
    for (const fieldFacts of this.ruledOut) {
      fieldFacts.shape = undefined;
      fieldFacts.cannotBeCopied = true;
    }
    if (this.ruledOut.size > 0) return true;
    if (!hasErrors) return false;
    for (const [fieldFacts, shape] of this.proposed) fieldFacts.shape = shape;
    return this.proposed.size > 0;
  }
}
