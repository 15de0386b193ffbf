import { readFileSync } from 'node:fs';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';

/** Decodes a file that starts with `head`: as its byte order mark says, or as UTF-8. PowerShell's `>` writes UTF-16. */
export function decoderFor(head: Uint8Array) {
  return new TextDecoder(getBOMEncoding(head) ?? 'utf-8');
}

export function decode(bytes: Uint8Array): string {
  return decoderFor(bytes).decode(bytes);
}

/** Names the cause for text that would otherwise be read as nonsense. */
export function refuseWideText(text: string): void {
  if (/^\0{0,3}(?:[^\0]\0{1,3}){4}/.test(text))
    throw new Error('it looks like UTF-32, or UTF-16 without a byte order mark: save it as UTF-8');
}

export function readTextFile(file: string): string {
  const text = decode(readFileSync(file));
  refuseWideText(text);
  return text;
}
