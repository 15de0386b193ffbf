import { formatBytes, LIMITS } from '../limits';

/** A short fragment costs more to hold than its length, so this many are joined into one. */
const FRAGMENTS_PER_BLOCK = 4096;

/** The text of one object, gathered from its fragments. */
export class Piece {
  private readonly blocks: string[] = [];
  private readonly fragments: string[] = [];
  private size = 0;

  constructor(readonly line: number) {}

  add(fragment: string): void {
    this.size += fragment.length;
    if (this.size <= LIMITS.objectSize) this.fragments.push(fragment);
    if (this.fragments.length === FRAGMENTS_PER_BLOCK) this.blocks.push(this.fragments.splice(0).join(''));
  }

  /** Undefined, after a call to `broken`, if it cannot be parsed. */
  parse(parse: (text: string) => unknown, broken: (why: string) => void): unknown {
    try {
      if (this.size > LIMITS.objectSize) throw new SyntaxError(`it is larger than ${formatBytes(LIMITS.objectSize)}`);
      return parse(this.blocks.concat(this.fragments).join(''));
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      broken(`the object that starts on line ${this.line} cannot be parsed: ${error.message}`);
      return undefined;
    }
  }
}
