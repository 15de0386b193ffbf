import type { EventType, State } from 'js-yaml';

interface YamlNode {
  line: number;
  kind?: string;
  value?: unknown;
  children: YamlNode[];
}

/** Learns from js-yaml's parse events on which line each value stands. */
export class Lines {
  private readonly open: YamlNode[] = [{ line: 1, children: [] }];
  private readonly collections = new Map<unknown, YamlNode>();

  readonly listener = (event: EventType, { line, kind, result }: State): void => {
    if (event === 'open') {
      this.open.push({ line: line + 1, children: [] });
      return;
    }
    const node = Object.assign(this.open.pop() as YamlNode, { kind, value: result });
    this.open.at(-1)?.children.push(node);
    // js-yaml may close one collection twice, and only the first time with its own entries.
    if (typeof result === 'object' && result && !this.collections.has(result)) this.collections.set(result, node);
  };

  /** The line of the key or item at `path`. A missing key has no line of its own, and gets that of its parent. */
  lineOf(root: unknown, path: PropertyKey[]): number {
    let line = 1;
    let value = root;
    for (const step of path) {
      const { kind, children = [] } = this.collections.get(value) ?? {};
      value = (value as Record<PropertyKey, unknown> | undefined)?.[step];
      // An item is found by its value, because an empty one has no event and would shift an index.
      const entry = children.find((child, index) =>
        kind === 'sequence' ? child.value === value : index % 2 === 0 && String(child.value) === step,
      );
      if (!entry) break;
      line = entry.line;
    }
    return line;
  }
}
