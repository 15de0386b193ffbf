import { Piece } from './piece';
import { headerIfUnread, prune } from './prune';
import type { Sink } from './sink';
import type { YamlParser } from './yaml-parser';

/** Kubernetes' own keys start in lower case, which tells them from "Warning: ..." and "Error from server: ...". */
export const YAML_KEY = /^["']?(?!(?:error|warning):)([a-z_][\w./-]{0,80})["']? *:(?:\s|$)/;
const DASH = /^( *)-(?:\s|$)/;
const KIND = /^(?: {0,2}|- )kind: (\w+)\r?$/m;
const ANCHOR = /[:-] &\w/;

/** Reads one YAML document in block style. A list's elements are told apart by indentation, and parsed one by one. */
export class YamlDocument {
  private readonly envelope: Piece;
  private readonly keys = new Set<string>();
  private item?: Piece;
  private inList = true;
  private listIndent?: number;

  constructor(
    private readonly sink: Sink,
    private readonly yaml: YamlParser,
    line: number,
    /** How far the whole document is indented, as when it was pasted from a message. */
    private readonly margin: number,
  ) {
    this.envelope = new Piece(line);
  }

  /** False for a line that is not part of this document. */
  writeLine(indented: string, number: number): boolean {
    const line = this.margin === 0 ? indented : indented.replace(new RegExp(`^ {0,${this.margin}}`), '');
    const dash = this.inList && this.startsItem(line);
    if (dash) {
      this.endItem();
      this.item = new Piece(number);
    } else if (line[0] !== ' ' && !/^[\s#]|^-(\s|$)/.test(line)) {
      const key = YAML_KEY.exec(line)?.[1];
      // Outputs that were appended to one file have no separator.
      if (!key || (this.keys.has(key) && (key === 'apiVersion' || key === 'kind' || key === 'items'))) return false;
      this.endItem();
      this.keys.add(key);
      this.inList = /^items:\s*(#.*\s*)?$/.test(line);
    }
    this.write(line);
    return true;
  }

  write(fragment: string): void {
    (this.item ?? this.envelope).add(fragment);
  }

  end(): void {
    // kubectl writes a list's `kind` after its items, so without it the last item may be only a part of one.
    if (this.item && this.keys.has('apiVersion') && !this.keys.has('kind')) {
      this.sink.broken(`the list that starts on line ${this.envelope.line} is cut short`);
      this.item = undefined;
    }
    this.endItem();
    const envelope = this.parse(this.envelope, (text) => this.parseEnvelope(text));
    this.sink.document(this.keys.size === 0 ? [] : envelope);
  }

  private startsItem(line: string): boolean {
    if (this.listIndent !== undefined && line[this.listIndent] !== '-') return false;
    const indent = DASH.exec(line)?.[1]?.length;
    this.listIndent ??= indent;
    return indent !== undefined && indent === this.listIndent;
  }

  private parseEnvelope(text: string): unknown {
    return this.yaml.parse(prune(text, /^kind: (\w+)\r?$/m.exec(text)?.[1]));
  }

  private endItem(): void {
    if (this.item) this.sink.item(this.parse(this.item, (text) => this.parseItem(text)));
    this.item = undefined;
  }

  private parseItem(text: string): unknown {
    const kind = KIND.exec(text)?.[1];
    const hasAnchor = text.includes(' &') && ANCHOR.test(text);
    const header = hasAnchor ? undefined : headerIfUnread(text, kind);
    if (header) return header;
    const values = this.yaml.parse(hasAnchor ? text : prune(text, kind));
    return Array.isArray(values) ? values[0] : undefined;
  }

  private parse(piece: Piece, parse: (text: string) => unknown): unknown {
    return piece.parse(parse, (why) => this.sink.broken(why));
  }
}
