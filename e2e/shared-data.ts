import { existsSync } from 'node:fs';
import path from 'node:path';

const ROOT = path.resolve(import.meta.dirname, '../../shared');

/** Real installs, dumps and CRDs are kept beside the repository. A clone may lack them; CI may not. */
export const hasSharedData = existsSync(path.join(ROOT, 'operators'));

export function sharedPath(...parts) {
  return path.join(ROOT, ...parts);
}
