import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** Remembers the last list of process ids that it was sent, and acts when its input closes. */
const REAPER = 'while read line; do pids=$line; done; [ -z "$pids" ] || kill -9 $pids; rm -rf "$0"';

export async function listenOnLoopback(server: net.Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as net.AddressInfo).port;
}

export async function freePort(): Promise<number> {
  const server = net.createServer();
  const port = await listenOnLoopback(server);
  await once(server.close(), 'close');
  return port;
}

/** A temporary folder and the programs that run in it. Both go when this process does, even if it is killed. */
export class Workspace {
  readonly folder = mkdtempSync(path.join(tmpdir(), 'opvitals-lab-'));
  private readonly running = new Map<string, ChildProcess>();
  private readonly reaper = spawn('sh', ['-c', REAPER, this.folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });

  path(name: string): string {
    return path.join(this.folder, name);
  }

  write(name: string, content: string | object): string {
    writeFileSync(this.path(name), typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o600 });
    return this.path(name);
  }

  /** Its output goes to `<name>.log`. */
  start(
    program: string,
    flags: Record<string, string | number | boolean>,
    name = path.basename(program),
  ): ChildProcess {
    const log = openSync(this.path(`${name}.log`), 'a');
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    // An empty environment keeps proxy settings, and so any route off this machine, from the control plane.
    const child = spawn(program, args, { stdio: ['ignore', log, log], env: { GOGC: '200' } as never });
    closeSync(log);
    this.running.set(name, child);
    this.tellReaper();
    child.on('exit', () => {
      this.running.delete(name);
      this.tellReaper();
    });
    return child;
  }

  /** Why a program is not running. Undefined while it is. */
  failureOf(name: string): string | undefined {
    if (this.running.has(name)) return undefined;
    return `${name} exited:\n${readFileSync(this.path(`${name}.log`), 'utf8').slice(-2000)}`;
  }

  signal(name: string, signal: NodeJS.Signals): void {
    this.running.get(name)?.kill(signal);
  }

  /** From now on the running programs get only the processor time that no other wants. It needs Linux, and lasts. */
  lowerPriority(): void {
    for (const { pid } of this.running.values())
      execFileSync('chrt', ['--all-tasks', '--idle', '--pid', '0', `${pid}`]);
  }

  async kill(name: string): Promise<void> {
    const child = this.running.get(name);
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }

  async close(): Promise<void> {
    await Promise.all([...this.running.keys()].map((name) => this.kill(name)));
    if (this.reaper.stdin.writableEnded) return;
    this.reaper.stdin.end();
    await once(this.reaper, 'exit');
  }

  private tellReaper(): void {
    if (this.reaper.stdin.writable)
      this.reaper.stdin.write(`${[...this.running.values()].map(({ pid }) => pid).join(' ')}\n`);
  }
}
