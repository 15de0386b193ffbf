import { buffer } from 'node:stream/consumers';
import { crc32, deflateRawSync } from 'node:zlib';
import tar from 'tar-stream';
import { bytesOf, type Files } from './files';

/** `links` are symbolic links, by path, to their targets. */
export function tarOf(files: Files, links: Record<string, string> = {}): Promise<Buffer> {
  const pack = tar.pack();
  for (const [name, content] of Object.entries(files)) pack.entry({ name }, bytesOf(content));
  for (const [name, linkname] of Object.entries(links)) pack.entry({ name, linkname, type: 'symlink' });
  pack.finalize();
  return buffer(pack);
}

/** Little-endian numbers, as `[width in bytes, value]`. */
function fields(...numbers: [number, number][]): Buffer {
  return Buffer.concat(
    numbers.map(([width, value]) => {
      const bytes = Buffer.alloc(width);
      bytes.writeUIntLE(value, 0, width);
      return bytes;
    }),
  );
}

/** `declaredSize` makes each entry lie about how large it is. */
export function zipOf(files: Files, declaredSize?: number): Buffer {
  const [bodies, index]: [Buffer[], Buffer[]] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, plain] = [Buffer.from(path), bytesOf(content)];
    const packed = deflateRawSync(plain);
    const sizes = fields([4, crc32(plain)], [4, packed.length], [4, declaredSize ?? plain.length]);
    const header = Buffer.concat([fields([2, 20], [2, 0], [2, 8], [4, 0]), sizes, fields([2, name.length], [2, 0])]);
    const body = Buffer.concat([Buffer.from('PK\x03\x04'), header, name, packed]);
    index.push(Buffer.concat([Buffer.from('PK\x01\x02\x14\x00'), header, Buffer.alloc(10), fields([4, offset]), name]));
    bodies.push(body);
    offset += body.length;
  }
  const directory = Buffer.concat(index);
  const end = fields([4, 0], [2, index.length], [2, index.length], [4, directory.length], [4, offset], [2, 0]);
  return Buffer.concat([...bodies, directory, Buffer.from('PK\x05\x06'), end]);
}
