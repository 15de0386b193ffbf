import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { InputError } from '@/lib/text/input-error';
import { messageOf } from '@/lib/text/words';

/** Returns the origin at which this machine reaches the server. */
export async function listen(server: Server, host: string, port: number, flag: string): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const why = isTaken ? `the port is in use. Choose another with ${flag}` : messageOf(error);
    throw new InputError(`Cannot listen on ${host}:${port}: ${why}.`);
  }
  const name = ['0.0.0.0', '::'].includes(host) ? 'localhost' : host;
  return `http://${name.includes(':') ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;
}
