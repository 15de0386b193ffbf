import { LIMITS, tooDeep } from '../limits';
import { Piece } from './piece';
import type { Sink } from './sink';
import type { YamlParser } from './yaml-parser';

const [QUOTE, BACKSLASH, BRACE, END_BRACE, BRACKET, END_BRACKET] = Buffer.from('"\\{}[]');
const ITEMS_KEY = /(?:"items"|\bitems)\s*:\s*$/;

/** Reads one JSON value that may be followed by anything. A list's elements are parsed one by one as they end. */
export class JsonDocument {
  private readonly envelope: Piece;
  private item?: Piece;
  private depth = 0;
  /** The depth inside the open array of items. */
  private listDepth?: number;
  private inString = false;
  private escaped = false;
  /** The end of the fragment before, where a key may be. */
  private before = '';

  constructor(
    private readonly sink: Sink,
    private readonly yaml: YamlParser,
    line: number,
  ) {
    this.envelope = new Piece(line);
  }

  /** Returns what follows the value, once it has ended. */
  write(fragment: string, line: number): string | undefined {
    let start = 0;
    const flush = (end: number) => {
      (this.item ?? this.envelope).add(fragment.slice(start, end));
      start = end;
    };
    for (let at = 0; at < fragment.length; at += 1) {
      const code = fragment.charCodeAt(at);
      if (this.inString) {
        this.inString = this.escaped || code !== QUOTE;
        this.escaped = !this.escaped && code === BACKSLASH;
      } else if (code === QUOTE) this.inString = true;
      else if (code === BRACE || code === BRACKET) {
        if (this.depth === this.listDepth) {
          flush(at);
          this.envelope.add('0');
          this.item = new Piece(line);
        } else if (code === BRACKET && this.opensItems(fragment, at)) this.listDepth = this.depth + 1;
        if (++this.depth > LIMITS.valueDepth) throw tooDeep();
      } else if (code === END_BRACE || code === END_BRACKET) {
        if (this.depth-- === this.listDepth) this.listDepth = undefined;
        if (this.item && this.depth === this.listDepth) {
          flush(at + 1);
          this.sink.item(this.parse(this.item));
          this.item = undefined;
        } else if (this.depth === 0) {
          flush(at + 1);
          this.sink.document(this.parse(this.envelope));
          return fragment.slice(at + 1);
        }
      }
    }
    flush(fragment.length);
    if (this.depth === 1) this.before = (this.before + fragment.slice(-40)).slice(-40);
    return undefined;
  }

  /** Called only for a value that never ended. */
  end(): void {
    this.sink.broken(`the JSON that starts on line ${this.envelope.line} is cut short`);
    this.sink.document(undefined);
  }

  private opensItems(fragment: string, at: number): boolean {
    if (this.depth !== 1) return this.depth === 0;
    return ITEMS_KEY.test((at < 40 ? this.before : '') + fragment.slice(Math.max(0, at - 40), at));
  }

  private parse(piece: Piece): unknown {
    return piece.parse(
      (text) => this.parseText(text),
      (why) => this.sink.broken(why),
    );
  }

  /** Also reads what only looks like JSON: kubectl's KYAML, or a file with a comma left over from an edit. */
  private parseText(text: string): unknown {
    try {
      return JSON.parse(text);
    } catch {
      return this.yaml.parse(text);
    }
  }
}
