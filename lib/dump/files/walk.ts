import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import tar from 'tar-stream';
import yauzl from 'yauzl';
import { sortBy } from '@/lib/text/collections';
import { count, messageOf } from '@/lib/text/words';
import { formatBytes, LIMITS, LimitError } from '../limits';
import { type Bytes, counted, peek, whole } from './bytes';

export interface DumpFile {
  /** With forward slashes, from the top of the input. An archive counts as a folder. */
  path: string;
  head: Buffer;
  body: Bytes;
}

export interface Progress {
  files: number;
  bytes: number;
}

export interface Visitor {
  ignores(path: string): boolean;
  file(file: DumpFile): Promise<void>;
  /** A file, a folder or the rest of an archive could not be read. */
  failed(path: string, why: string, isContainer: boolean): void;
  progress?(progress: Progress): void;
}

const HEAD_BYTES = 16 * 1024;
const CHUNK_BYTES = 256 * 1024;

const SIGNATURES: [format: string, offset: number, hex: string][] = [
  ['gzip', 0, '1f8b'],
  ['zip', 0, '504b0304'],
  ['tar', 257, '7573746172'],
  ['xz', 0, 'fd377a585a00'],
  ['bzip2', 4, '314159265359'],
  ['zstd', 0, '28b52ffd'],
  ['7z', 0, '377abcaf271c'],
  ['rar', 0, '526172211a07'],
];

function formatOf(head: Buffer): string | undefined {
  return SIGNATURES.find(([, offset, hex]) => head.toString('hex', offset, offset + hex.length / 2) === hex)?.[0];
}

function checkRatio(path: string, packed: number, unpacked: number): void {
  if (unpacked > LIMITS.ratioFrom && unpacked > packed * LIMITS.ratio)
    throw new LimitError(`${path} unpacks to more than ${LIMITS.ratio} times its size`);
}

function gunzip(path: string, body: Bytes): Bytes {
  const inflater = createGunzip({ chunkSize: CHUNK_BYTES });
  // An error reaches whoever reads the inflater.
  pipeline(body, inflater, () => {});
  let unpacked = 0;
  return counted(inflater, (length) => {
    unpacked += length;
    checkRatio(path, inflater.bytesWritten, unpacked);
  });
}

/** Hands a visitor each regular file in a folder, an archive or a stream. Writes nothing, and follows no link. */
export class Walk {
  private readonly seen: Progress = { files: 0, bytes: 0 };

  constructor(private readonly visitor: Visitor) {}

  /** The path that the user named is followed even if it is a link, or a pipe. */
  async path(location: string, name: string): Promise<void> {
    const stats = await stat(location);
    if (stats.isDirectory()) return this.folder(location, name, 0);
    const open = () => createReadStream(location, { highWaterMark: CHUNK_BYTES });
    return this.entry(name, stats.size, 0, open, stats.isFile() ? location : undefined);
  }

  stream(source: Readable, name: string): Promise<void> {
    return this.entry(name, 0, 0, () => source);
  }

  private async folder(location: string, path: string, depth: number): Promise<void> {
    if (depth > LIMITS.folderDepth) throw new LimitError(`its folders nest more than ${LIMITS.folderDepth} deep`);
    await this.attempt(path, true, async () => {
      for (const child of sortBy(await readdir(location, { withFileTypes: true }), ({ name }) => name)) {
        const [inner, innerPath] = [join(location, child.name), `${path}/${child.name}`];
        if (this.visitor.ignores(innerPath)) continue;
        if (child.isDirectory()) await this.folder(inner, innerPath, depth + 1);
        else if (child.isFile()) await this.attempt(innerPath, false, () => this.path(inner, innerPath));
      }
    });
  }

  private async entry(
    path: string,
    declaredSize: number,
    depth: number,
    open: () => Readable | Promise<Readable>,
    location?: string,
  ): Promise<void> {
    this.seen.files += 1;
    this.checkTotals(0, declaredSize);
    await this.attempt(path, false, async () => {
      const source = await open();
      try {
        // Left open here, because a tar entry that is destroyed takes the archive with it.
        await this.contents(path, source.iterator({ destroyOnReturn: false }), depth, location);
      } finally {
        source.destroy();
      }
    });
  }

  private async contents(path: string, bytes: Bytes, depth: number, location?: string): Promise<void> {
    const { head, body } = await peek(bytes, HEAD_BYTES);
    const format = formatOf(head);
    if (!format) return this.visitor.file({ path, head, body: counted(body, (length) => this.advance(length)) });
    // A .tar.gz is two layers.
    if (depth >= 2 * LIMITS.archiveDepth)
      throw new LimitError(`its archives nest more than ${LIMITS.archiveDepth} deep`);
    if (format === 'gzip') return this.contents(path.replace(/\.gz$/i, ''), gunzip(path, body), depth + 1);
    const inside = depth + 2 - (depth % 2);
    if (format === 'tar') return this.attempt(path, true, () => this.tar(path, body, inside));
    if (format === 'zip') return this.attempt(path, true, () => this.zip(path, body, inside, location));
    throw new Error(`it is packed with ${format}, which is not read: unpack it first`);
  }

  private async tar(path: string, body: Bytes, depth: number): Promise<void> {
    const entries = tar.extract();
    Readable.from(body, { highWaterMark: 1 })
      .on('error', (error) => entries.destroy(error))
      .pipe(entries);
    for await (const entry of entries) {
      const { name, type, size = 0 } = entry.header;
      const inner = pathWithin(path, name);
      const chunks = entry[Symbol.asyncIterator]();
      // Without `return`, a reader that stops early leaves the entry, and so the archive, open.
      const rest = { [Symbol.asyncIterator]: () => ({ next: () => chunks.next() }) } as Bytes;
      this.seen.files += type === 'directory' ? 0 : 1;
      this.checkTotals(0, size);
      if (type === 'file' && !this.visitor.ignores(inner))
        await this.attempt(inner, false, () => this.contents(inner, rest, depth));
      for await (const unread of rest) this.advance(unread.length);
    }
  }

  /** A zip archive's index is at its end, so one that is not a file on disk has to be held in memory. */
  private async zip(path: string, body: Bytes, depth: number, location?: string): Promise<void> {
    const options = { decodeStrings: false };
    const archive = await (location
      ? yauzl.openPromise(location, options)
      : yauzl.fromBufferPromise(await whole(body, `${path}, a zip archive that is not a file on disk,`), options));
    this.checkTotals(archive.entryCount, 0);
    let unpacked = 0;
    for await (const entry of archive.eachEntry()) {
      const name = entry.fileNameRaw.toString().replaceAll('\\', '/');
      const inner = pathWithin(path, name);
      const isLink = ((entry.externalFileAttributes >>> 16) & 0o170000) === 0o120000;
      if (isLink || name.endsWith('/') || this.visitor.ignores(inner)) continue;
      unpacked += entry.uncompressedSize;
      checkRatio(path, archive.fileSize, unpacked);
      await this.entry(inner, entry.uncompressedSize, depth, () => archive.openReadStreamPromise(entry));
    }
  }

  private async attempt(path: string, isContainer: boolean, read: () => Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      if (error instanceof LimitError) throw error;
      const why = /unexpected end of|end of central directory/i.test(messageOf(error))
        ? 'it is cut short'
        : messageOf(error);
      this.visitor.failed(path, why, isContainer);
    }
  }

  private advance(bytes: number): void {
    this.seen.bytes += bytes;
    this.checkTotals(0, 0);
    this.visitor.progress?.({ ...this.seen });
  }

  /** Takes what an archive says is still to come, so that it is refused before the work is done. */
  private checkTotals(moreFiles: number, moreBytes: number): void {
    if (this.seen.files + moreFiles > LIMITS.files)
      throw new LimitError(`it holds more than ${count(LIMITS.files, 'file')}`);
    if (this.seen.bytes + moreBytes > LIMITS.bytes)
      throw new LimitError(`it unpacks to more than ${formatBytes(LIMITS.bytes)}`);
  }
}

function pathWithin(archive: string, name: string): string {
  const parts = name.split('/').filter((part) => part !== '' && part !== '.');
  if (parts.length > LIMITS.folderDepth) throw new LimitError(`its folders nest more than ${LIMITS.folderDepth} deep`);
  return [archive, ...parts].join('/');
}
