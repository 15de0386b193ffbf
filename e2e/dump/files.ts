import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { readDump } from '@/lib/dump';
import type { Snapshot } from '@/lib/snapshot/snapshot';

/** By path. Anything but text or bytes is written as JSON, which is also YAML. */
export type Files = Record<string, unknown>;

export function bytesOf(content: unknown): Buffer {
  if (Buffer.isBuffer(content)) return content;
  return Buffer.from(typeof content === 'string' ? content : JSON.stringify(content, undefined, 2));
}

/** A folder that lasts as long as the test. */
export function folderOf(files: Files): string {
  const root = mkdtempSync(join(tmpdir(), 'opvitals-dump-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), bytesOf(content));
  }
  return root;
}

export function readFiles(files: Files): Promise<Snapshot> {
  return readDump(folderOf(files));
}

/** Reads one file that is named on the command line. */
export function readOne(content: unknown, name = 'input'): Promise<Snapshot> {
  return readDump(join(folderOf({ [name]: content }), name));
}
