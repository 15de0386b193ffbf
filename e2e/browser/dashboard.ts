import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { until } from '@/e2e/lab';
import type { ClusterList, Report } from '@/lib/report/schema';
import { urls } from '@/lib/report/urls';

const COMMAND = path.resolve(import.meta.dirname, '../../dist/cli/opvitals.js');

/** Runs the built `opvitals check`. Its exit code 1 is an answer, and not a failure. */
export async function check(...flags: string[]): Promise<{ report: Report; exitCode: number }> {
  const run = promisify(execFile)(process.execPath, [COMMAND, 'check', '-o', 'json', ...flags]);
  const { stdout, code = 0 } = await run.catch((error) => (error.code === 1 ? error : Promise.reject(error)));
  return { report: JSON.parse(stdout), exitCode: code };
}

/** The built `opvitals serve`, on a free port and with a data folder of its own. */
export class Dashboard {
  readonly folder = mkdtempSync(path.join(tmpdir(), 'opvitals-browser-'));
  origin = '';
  /** The id of its first cluster. */
  cluster = '';
  private process?: ChildProcess;

  constructor(
    private readonly flags: string[],
    private readonly env: Record<string, string> = {},
  ) {}

  /** Resolves once the first reading is whole. After `kill`, it starts again on the same port. */
  async start(): Promise<this> {
    const port = this.origin ? new URL(this.origin).port : '0';
    const words = [COMMAND, 'serve', '--port', port, '--data-dir', this.folder, ...this.flags];
    const server = spawn(process.execPath, words, { env: { ...process.env, ...this.env } });
    this.process = server;
    this.origin = await new Promise((resolve, reject) => {
      let output = '';
      const listen = (chunk: Buffer) => {
        output += chunk;
        const address = /serving .* at (http:\S+)\n/.exec(output)?.[1];
        if (address) resolve(address);
      };
      server.stdout.on('data', listen);
      server.stderr.on('data', listen);
      server.once('exit', () => reject(new Error(`opvitals serve ended:\n${output}`)));
    });
    this.cluster = await until('a cluster', async () => (await this.get<ClusterList>(urls.clusters())).clusters[0]?.id);
    await until('the first reading', async () => !(await this.report()).loading);
    return this;
  }

  async kill(): Promise<void> {
    if (this.process?.kill('SIGKILL')) await once(this.process, 'exit');
  }

  async stop(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true });
  }

  async get<T>(route: string): Promise<T> {
    return (await fetch(this.origin + route)).json();
  }

  report(): Promise<Report> {
    return this.get(urls.api(this.cluster, 'report'));
  }

  overview(query?: Record<string, string>): string {
    return this.origin + urls.cluster(this.cluster, query);
  }

  page(name: string, query?: Record<string, string>): string {
    return this.origin + urls.clusterPage(this.cluster, name, query);
  }

  operator(id: string, query?: Record<string, string>): string {
    return this.origin + urls.operator(this.cluster, id, query);
  }

  api(route: string, query?: Record<string, string>): string {
    return this.origin + urls.api(this.cluster, route, query);
  }
}
