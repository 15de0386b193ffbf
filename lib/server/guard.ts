import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';

export interface Refusal {
  status: number;
  message: string;
}

function hostnameOf(authority: string | undefined): string | undefined {
  return /^(\[[\da-f:.]+\]|[\w.-]+?)\.?(:\d+)?$/i.exec(authority ?? '')?.[1]?.toLowerCase();
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** Keeps other sites out: one whose name was rebound to this address, and one that sends its visitor's browser here. */
export function refusalOfStranger({ headers, url = '' }: IncomingMessage, allowedHosts: string[]): Refusal | undefined {
  const isNamed = (name: string | undefined) => allowedHosts.some((allowed) => name && hostnameOf(allowed) === name);
  const host = hostnameOf(headers.host);
  if (!host || !(isLoopback(host) || isNamed(host)) || !url.startsWith('/')) {
    return { status: 403, message: 'This Host is not local. To serve under it, name it with --allowed-host.' };
  }
  const origin = headers.origin?.replace(/^https?:\/\//, '');
  // A link from a chat or an alert is a navigation, and is the one thing that another site may do.
  const isEmbedded =
    /^(cross|same)-site$/.test(String(headers['sec-fetch-site'])) && headers['sec-fetch-mode'] !== 'navigate';
  if (isEmbedded || (origin !== undefined && origin !== headers.host && !isNamed(hostnameOf(origin)))) {
    return { status: 403, message: 'Requests from another origin are refused.' };
  }
  return undefined;
}

/** Next.js reads the nonce from the request's own policy header, and puts it on its scripts. */
export function secure(request: IncomingMessage, response: ServerResponse): void {
  const nonce = randomBytes(16).toString('base64');
  const policy = [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'`,
    `style-src 'self' 'nonce-${nonce}'`,
    // Charts and timelines are positioned with style attributes.
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
  Object.assign(request.headers, { 'content-security-policy': policy, 'x-nonce': nonce });
  response.setHeader('Content-Security-Policy', policy);
  response.setHeader('X-Content-Type-Options', 'nosniff');
  response.setHeader('Referrer-Policy', 'same-origin');
  response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
}

export function refuse(response: ServerResponse, { status, message }: Refusal): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8', 'Cache-Control': 'no-store' });
  response.end(`${message}\n`);
}
