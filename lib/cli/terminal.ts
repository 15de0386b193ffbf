import { count, printable } from '@/lib/text/words';

const CLEAR_LINE = '\r\u001b[K';
const REDRAW_MS = 100;
let drawnAt = 0;

export function showProgress({ files, bytes }: { files: number; bytes: number }): void {
  if (!process.stderr.isTTY || Date.now() - drawnAt < REDRAW_MS) return;
  drawnAt = Date.now();
  process.stderr.write(`${CLEAR_LINE}Reading: ${count(files, 'file')}, ${Math.round(bytes / 2 ** 20)} MB`);
}

function clearProgress(): void {
  if (drawnAt > 0) process.stderr.write(CLEAR_LINE);
  drawnAt = 0;
}

/** For a person, on stderr. */
export function tell(message: string): void {
  clearProgress();
  process.stderr.write(`${printable(message)}\n`);
}

/** A result, on stdout. It resolves once all is written, so that the process may then exit. */
export function print(result: string | Buffer): Promise<void> {
  clearProgress();
  return new Promise((resolve) => process.stdout.write(result, () => resolve()));
}

export function hasColour(): boolean {
  return process.stdout.isTTY && process.stdout.hasColors();
}
