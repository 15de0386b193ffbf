import { maskDocument } from '@/lib/redact/document';

/** Links, silences and other rows refer to these. */
const IDS = new Set(['id', 'causedBy', 'operator', 'aliases', 'object', 'lock']);

/** What is written stays for a month, so it is masked once more. */
export function serializeValue(value: unknown): string {
  return JSON.stringify(maskDocument(value, IDS));
}

/** An earlier release may have written the row, with rules that masked less. */
export function parseValue<T>(json: string): T {
  return maskDocument<T>(JSON.parse(json), IDS);
}
