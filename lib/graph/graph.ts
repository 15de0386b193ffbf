import { identityOf, namespaceOfError, type ObservedError } from '@/lib/model/errors/observed';
import type { Model } from '@/lib/model/model';
import { isCustomResource } from '@/lib/model/resources/listings';
import { MAX_DEPTH, MAX_ERRORS_FOLLOWED } from '@/lib/model/thresholds';
import type { UnreadRequest } from '@/lib/snapshot/view';
import { uniqueBy } from '@/lib/text/collections';
import { requiredBy } from './edges';
import type { Edge, Node } from './nodes';
import { readOwnLogs, readsBehind } from './reads';
import { farTargetsOf, nearTargetsOf } from './resolve';

/** Where a problem stands in the graph. */
export interface Position {
  /** What is wrong. Its required edges lead to the possible causes. */
  at: Node;
  /** What else does not work because of it. */
  breaks?: Node[];
  /** What would explain this one problem, besides the required edges. */
  dependsOn?: Node[];
  /** The errors in which it shows. Whatever they name may explain it. */
  errors?: ObservedError[];
}

/** The dependencies of problems, found as they are asked for. */
export class Graph {
  private readonly required = new Map<string, Node[]>();
  /** The errors whose names are looked up, by operator. */
  private readonly followed = new Map<string, Set<string>>();

  constructor(private readonly model: Model) {}

  /** Lets these errors be followed, until their operator's share is used up. The order decides which are. */
  follow(errors: ObservedError[]): void {
    for (const error of errors) {
      const share = this.shareOf(error);
      if (share.size < MAX_ERRORS_FOLLOWED) share.add(identityOf(error));
    }
  }

  isFollowed(error: ObservedError): boolean {
    return this.shareOf(error).has(identityOf(error));
  }

  edgesFrom({ at: from, dependsOn = [], errors = [] }: Position, required = this.requiredBy(from)): Edge[] {
    const targetsOf = (error: ObservedError) => [
      ...nearTargetsOf(this.model, error),
      ...(this.isFollowed(error) ? farTargetsOf(this.model, error) : []),
    ];
    return [
      ...[...required, ...dependsOn].map((to) => ({ from, to })),
      ...errors.flatMap((error) => targetsOf(error).map((to) => ({ from, to, error }))),
    ];
  }

  /** Every edge within reach of a problem. The walk ends at the nodes for which `endsAt` is true. */
  walk(position: Position, endsAt: (node: Node) => boolean = () => false): Edge[] {
    const seen = new Set([position.at.key]);
    const all: Edge[] = [];
    let edges = this.edgesFrom(position);
    for (let depth = 0; depth < MAX_DEPTH && edges.length > 0; depth += 1) {
      all.push(...edges);
      const next = uniqueBy(
        edges.map(({ to }) => to),
        ({ key }) => key,
      ).filter((node) => !seen.has(node.key) && !endsAt(node));
      for (const { key } of next) seen.add(key);
      edges = next.flatMap((from) => this.requiredBy(from).map((to) => ({ from, to })));
    }
    return all;
  }

  /** The reads that were refused, or failed, on the way to what a problem depends on. */
  unreadBehind(position: Position & { isUnexplained?: boolean }): UnreadRequest[] {
    const { model } = this;
    const nodes = uniqueBy(
      this.walk(position).map(({ to }) => to),
      ({ key }) => key,
    );
    return model.view.refusedDuring(() => {
      this.edgesFrom(position, requiredBy(model, position.at));
      if (position.isUnexplained)
        for (const node of [position.at, ...(position.breaks ?? [])]) readOwnLogs(model, node);
      // Past a backend's Service, what is at fault depends on the workload behind it.
      if (position.at.backend && position.at.part !== 'service') readsBehind(model, position.at);
      for (const node of nodes) readsBehind(model, node);
      for (const node of nodes) requiredBy(model, node);
    });
  }

  private shareOf(error: ObservedError): Set<string> {
    const owner = error.operator?.id ?? namespaceOfError(error) ?? '';
    const share = this.followed.get(owner) ?? new Set();
    this.followed.set(owner, share);
    return share;
  }

  private requiredBy(node: Node): Node[] {
    // Two kinds can share a name, and a node made from a reference has fewer edges than one made from the object.
    const key = `${node.key} ${node.object?.metadata.uid} ${isCustomResource(node.object)}`;
    const nodes = this.required.get(key) ?? requiredBy(this.model, node);
    this.required.set(key, nodes);
    return nodes;
  }
}
