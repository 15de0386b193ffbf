import { startsEntry } from './entries';

const BATCH_LENGTH = 128 * 1024;
/** A log with no line that surely starts an entry is cut at the end of any line, after this much. */
const LONGEST_BATCH = 4 * 1024 * 1024;

/** Cuts a stream of log text into pieces that can be parsed and masked apart, since each starts with an entry. */
export class Batches {
  private held = '';
  /** The start of the next line to try as a cut. */
  private next = 0;

  constructor(private readonly take: (text: string) => void) {}

  write(text: string): void {
    this.held += text;
    if (!text.includes('\n')) return;
    while (this.held.length > BATCH_LENGTH) {
      this.next ||= this.held.indexOf('\n', BATCH_LENGTH) + 1;
      const end = this.next ? this.held.indexOf('\n', this.next) : -1;
      if (end < 0) return;
      if (this.next > LONGEST_BATCH || startsEntry(this.held.slice(this.next, end))) {
        this.take(this.held.slice(0, this.next));
        this.held = this.held.slice(this.next);
        this.next = 0;
      } else this.next = end + 1;
    }
  }

  end(): void {
    this.take(this.held);
    this.held = '';
  }
}
