import { existsSync, readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import path from 'node:path';
import { InputError } from '@/lib/text/input-error';

/** Two levels up, from the source and from the bundle alike. */
const PACKAGE_ROOT = path.resolve(import.meta.dirname, '../..');

export interface Web {
  /** Empty, unless it was built to stand under a path. */
  basePath: string;
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
}

/** Loads the built pages and routes. */
export async function loadWeb(): Promise<Web> {
  const routes = path.join(PACKAGE_ROOT, 'dist/web/routes-manifest.json');
  if (!existsSync(routes)) throw new InputError('The dashboard is not built. In a checkout, run `npm start`.');
  const { basePath } = JSON.parse(readFileSync(routes, 'utf8'));
  Object.assign(process.env, { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1', OPVITALS_BASE_PATH: basePath });
  const { default: next } = await import('next');
  const app = next({ dir: PACKAGE_ROOT, dev: false, quiet: true });
  await app.prepare();
  return { basePath, handle: app.getRequestHandler() };
}
