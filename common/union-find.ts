/** Disjoint sets, each represented by one of its members. */
export class UnionFind<Member> {
  private readonly parents = new Map<Member, Member>();

  find(member: Member): Member {
    let root = member;
    for (let parent = this.parents.get(root); parent !== undefined; parent = this.parents.get(root)) root = parent;
    if (root !== member) this.parents.set(member, root);
    return root;
  }

  /** The second set's representative stands for the union. */
  join(a: Member, b: Member): void {
    const first = this.find(a);
    const second = this.find(b);
    if (first !== second) this.parents.set(first, second);
  }
}
