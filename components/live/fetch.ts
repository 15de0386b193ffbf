import { withBasePath } from '@/components/ui/link';

const DEADLINE_MS = 15_000;

function reasonIn(body: string): string {
  try {
    const { error, message } = JSON.parse(body);
    return error ?? message ?? '';
  } catch {
    return body.slice(0, 300);
  }
}

export class Refusal extends Error {
  constructor(
    readonly status: number,
    body: string,
  ) {
    super(reasonIn(body) || `The server answered ${status}.`);
  }
}

/** The one way to our server. Its errors are worded for the page. */
export async function fetchText(path: string, signal: AbortSignal): Promise<string> {
  const response = await fetch(withBasePath(path), {
    signal: AbortSignal.any([signal, AbortSignal.timeout(DEADLINE_MS)]),
  }).catch(() => {
    throw new Error('The opvitals server does not answer.');
  });
  const body = await response.text();
  if (!response.ok) throw new Refusal(response.status, body);
  return body;
}

export async function fetchJson<T>(path: string, signal: AbortSignal): Promise<T> {
  return JSON.parse(await fetchText(path, signal));
}
