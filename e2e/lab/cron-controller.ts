import type { ChildProcess } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { constants, hostname } from 'node:os';
import { MINUTE, SECOND } from '@/lib/text/time';
import type { Manifest } from './api';
import type { Lab } from './lab';
import { grant } from './operator';
import type { LabPod } from './pod';
import type { PodState } from './states';
import { Workload } from './workload';

const NAME = 'cron-controller';
const RULES = [
  {
    apiGroups: ['batch'],
    resources: ['cronjobs', 'cronjobs/status', 'jobs'],
    verbs: ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'],
  },
  { apiGroups: ['', 'events.k8s.io'], resources: ['events'], verbs: ['create', 'patch', 'update'] },
  { apiGroups: [''], resources: ['configmaps', 'secrets', 'serviceaccounts'], verbs: ['get', 'list', 'watch'] },
];
const ELECTION_RULES = [
  { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['get', 'create', 'update'] },
];
/** The process puts this machine's name into its Lease, as it would a node's on the host network. */
const HOST = hostname().toLowerCase();
const LOG_POLL_MS = 200;

function flagsFor(lab: Lab) {
  return {
    controllers: 'cronjob-controller',
    'secure-port': 0,
    'leader-elect': true,
    'leader-elect-resource-name': lab.name(NAME),
    'leader-elect-resource-namespace': lab.name(NAME),
  };
}

/** A kubelet starts a container again at once the first time, and then waits twice as long each time. */
function backOff(restarts: number): number {
  return restarts === 0 ? 0 : Math.min(10 * SECOND * 2 ** (restarts - 1), 5 * MINUTE);
}

/** A Deployment whose pods each run a real kube-controller-manager, under their own ServiceAccount and Lease. */
export class CronController extends Workload {
  /** Its rights over its Lease. */
  electionRole!: Manifest;
  private kubeconfig = '';
  private readonly states = new Map<LabPod, PodState>();
  private readonly processes = new Map<LabPod, ChildProcess>();

  constructor(lab: Lab) {
    const args = Object.entries(flagsFor(lab)).map(([flag, value]) => `--${flag}=${value}`);
    super(lab, {
      name: NAME,
      image: 'registry.example/kube-controller-manager:v1.34.3',
      container: { args },
      podSpec: { hostNetwork: true, nodeName: HOST },
      age: 0,
    });
  }

  override async deploy(): Promise<this> {
    await Promise.all([this.lab.namespace(this.namespace), this.lab.kubelet.addNode(HOST)]);
    await grant(this, RULES);
    this.electionRole = (await grant(this, ELECTION_RULES, this.namespace)).role;
    return super.deploy();
  }

  override async stateOf(pod: LabPod): Promise<PodState | undefined> {
    return this.states.get(pod);
  }

  override async start(pod: LabPod): Promise<void> {
    this.kubeconfig ||= await this.lab.kubeconfigOf(this);
    pod.onStop.push(() => {
      const running = this.processes.get(pod);
      this.processes.delete(pod);
      running?.kill('SIGKILL');
    });
    this.run(pod, 0);
  }

  signal(signal: NodeJS.Signals): void {
    for (const running of this.processes.values()) running.kill(signal);
  }

  private run(pod: LabPod, restarts: number): void {
    const { workspace, binaries } = this.lab.plane;
    const name = `${pod.name}.${restarts}`;
    const startedAt = Date.now();
    const flags = { ...flagsFor(this.lab), kubeconfig: this.kubeconfig };
    const running = workspace.start(binaries['kube-controller-manager'], flags, name);
    this.processes.set(pod, running);

    pod.lines.length = 0;
    const output = () =>
      readFileSync(workspace.path(`${name}.log`), 'utf8')
        .split('\n')
        .slice(0, -1);
    const stopCopying = this.lab.every(LOG_POLL_MS, async () => {
      for (const line of output().slice(pod.lines.length)) pod.log(line);
    });

    running.on('exit', (code, signal) => {
      stopCopying();
      if (!this.processes.has(pod)) return;
      const exitCode = signal ? 128 + constants.signals[signal] : Number(code);
      const lastExit = {
        reason: exitCode === 0 ? 'Completed' : 'Error',
        exitCode,
        ranFor: Date.now() - startedAt,
        log: output(),
        ago: 0,
      };
      const pause = backOff(restarts);
      if (pause > 0) this.states.set(pod, { waiting: { reason: 'CrashLoopBackOff' }, restarts, lastExit, age: 0 });
      const timer = setTimeout(() => {
        this.states.set(pod, { restarts: restarts + 1, lastExit: { ...lastExit, ago: pause } });
        this.run(pod, restarts + 1);
      }, pause);
      pod.onStop.push(() => clearTimeout(timer));
    });
  }
}
