import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { parse, serialize } from 'cookie';
import { type JWTPayload, jwtVerify, SignJWT } from 'jose';
import { SECOND } from '@/lib/text/time';

/** A cookie that only this process can have written. Its key is never stored, so a restart signs everybody out. */
export class SignedCookie<T extends JWTPayload> {
  private readonly key = randomBytes(32);

  constructor(
    private readonly name: string,
    private readonly lifetimeMs: number,
    private readonly secure: boolean,
  ) {}

  async write(response: ServerResponse, value: T): Promise<void> {
    const maxAge = this.lifetimeMs / SECOND;
    const signed = await new SignJWT(value)
      .setProtectedHeader({ alg: 'HS256' })
      .setExpirationTime(`${maxAge}s`)
      .sign(this.key);
    // Lax, so that a link from a chat or an alert arrives signed in.
    const attributes = { httpOnly: true, sameSite: 'lax', secure: this.secure, path: '/', maxAge } as const;
    response.appendHeader('Set-Cookie', serialize(this.name, signed, attributes));
  }

  async read({ headers }: IncomingMessage): Promise<T | undefined> {
    const signed = parse(headers.cookie ?? '')[this.name];
    if (!signed) return undefined;
    return (await jwtVerify<T>(signed, this.key, { algorithms: ['HS256'] }).catch(() => undefined))?.payload;
  }
}
