import { availableParallelism, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import type { Page } from '@playwright/test';
import { launchChromium } from '@/e2e/browser/chromium.js';
import { type Lab, startLab } from '@/e2e/lab';
import { cleanUp } from '@/e2e/product/run';
import { runScript } from '@/e2e/scripts/script';
import { atRest, changeToScreen, openDashboard, smoothness, soak } from './dashboard';
import { farKubeconfig } from './distance';
import { benchDump } from './dump';
import { logToReport, watchesOfManyKinds } from './following';
import { medians, show, timeCheck, timeK9s, timeKubectl } from './measure';
import { Population } from './population';

const { values, positionals } = parseArgs({
  options: {
    runs: { type: 'string', default: '5' },
    soak: { type: 'string', default: '20' },
    dump: { type: 'string' },
  },
  allowPositionals: true,
});
const runs = Number(values.runs);
const SHORT_SOAK_MINUTES = 3;

const checkWith = (kubeconfig: string) => () => timeCheck(['--kubeconfig', kubeconfig]);
const check = async (lab: Lab) => (await medians(runs, checkWith(lab.kubeconfig)))[0];

async function bigCluster(lab: Lab, page: Page): Promise<void> {
  const population = new Population(lab);
  await population.growOperators(100, { kinds: 5, resources: 200 });
  await population.growDeployments(1900);
  await population.growPods(1900);
  show('check, 2,000 pods', await check(lab));
  await population.growPods(19_900);
  const [ours, kubectl] = await medians(runs, checkWith(lab.kubeconfig), () => timeKubectl(lab));
  show('check, 20,000 pods', { ...ours, againstKubectl: ours.seconds / kubectl.seconds });
  show('kubectl get pods -A', kubectl);
  const startAndStop = async () => {
    const { start, server } = await openDashboard(lab, page);
    await page.goto('about:blank');
    await server.stop();
    return start;
  };
  const [starting, k9s] = await medians(runs, startAndStop, () => timeK9s(lab));
  show('k9s, to its first rows', k9s);
  show('serve, starting', { ...starting, againstK9s: starting.firstCardsSeconds / k9s.seconds });

  const dashboard = await openDashboard(lab, page);
  show('serve, at rest', await atRest(lab, dashboard, 1));
  show('serve, change to screen', await changeToScreen(population, dashboard, page));
  const showSoak = async (what: string, minutes: number, withConditions: boolean) => {
    const readings = await soak(() => population.change({ withConditions }), dashboard, minutes);
    for (const [minute, reading] of readings.entries()) show(`serve, ${what} minute ${minute + 1}`, reading);
  };
  await showSoak('soak', Number(values.soak), false);
  show('serve, at rest once watches are being renewed', await atRest(lab, dashboard, 1));
  await showSoak('soak that keeps the engine evaluating,', SHORT_SOAK_MINUTES, true);
  // A user's control plane is on other machines. This tells our own stalls from the wait for a core that it has.
  lab.plane.workspace.lowerPriority();
  await showSoak('the same with the control plane at idle priority,', SHORT_SOAK_MINUTES, true);
}

async function manyOperators(lab: Lab, page: Page): Promise<void> {
  const population = new Population(lab);
  for (const total of [30, 300]) {
    await population.growOperators(total, { kinds: 1, resources: 10 });
    show(`check, ${total} operators`, await check(lab));
    const dashboard = await openDashboard(lab, page);
    show(`serve, ${total} operators at rest`, await atRest(lab, dashboard, 1));
    if (total === 30) show('serve, the same with 50 viewers', await atRest(lab, dashboard, 50));
    show(`overview, ${total} operators`, await smoothness(page));
    await page.goto('about:blank');
    await dashboard.server.stop();
  }
}

async function farAway(lab: Lab): Promise<void> {
  await new Population(lab).growOperators(44, { kinds: 3, resources: 10 });
  const kubeconfig = await farKubeconfig(lab.kubeconfig, 150);
  const [near, far] = await medians(runs, checkWith(lab.kubeconfig), checkWith(kubeconfig));
  show('check, 44 operators', near);
  show('the same with 150 ms of round trip', { ...far, againstNone: far.seconds / near.seconds });
}

async function logs(lab: Lab): Promise<void> {
  const population = new Population(lab);
  await population.growOperators(100, { kinds: 1, resources: 1 });
  show('serve, from a logged error to its finding, 100 operators', await logToReport(lab, population));
}

async function inLab(measure: typeof bigCluster): Promise<void> {
  const [lab, browser] = await Promise.all([startLab(), launchChromium()]);
  try {
    await measure(lab, await browser.newPage({ viewport: { width: 1440, height: 940 } }));
  } finally {
    await browser.close();
    await cleanUp();
    await lab.stop();
  }
}

const PARTS = {
  cluster: () => inLab(bigCluster),
  operators: () => inLab(manyOperators),
  distance: () => inLab(farAway),
  logs: () => inLab(logs),
  kinds: () => inLab(async (lab) => show('serve, 300 kinds', await watchesOfManyKinds(lab))),
  dump: () => benchDump(runs, values.dump).finally(cleanUp),
};

await runScript(async () => {
  const unknown = positionals.find((part) => !(part in PARTS));
  if (unknown) throw new Error(`There is no part "${unknown}". There are: ${Object.keys(PARTS).join(', ')}.`);
  console.log(
    `Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}. Medians of ${runs} runs.`,
  );
  for (const part of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[part]();
});
