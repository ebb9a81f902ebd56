/** Disjoint sets, each known by one of its members. */
export class Partition<Member> {
  private readonly parents = new Map<Member, Member>();

  find(member: Member): Member {
    let root = member;
    for (let parent = this.parents.get(root); parent !== undefined; parent = this.parents.get(root)) root = parent;
    if (root !== member) this.parents.set(member, root);
    return root;
  }

  /** The joined set is known as the second was. */
  join(a: Member, b: Member): void {
    const [first, second] = [this.find(a), this.find(b)];
    if (first !== second) this.parents.set(first, second);
  }
}
