import { parseArgs } from 'node:util';
import { loadScenarios, stageAll, startLab } from '@/e2e/lab';
import { runScript, seedFrom } from './script';

await runScript(async () => {
  const { values, positionals } = parseArgs({ options: { seed: { type: 'string' } }, allowPositionals: true });
  const scenarios = await loadScenarios(positionals.length > 0 ? positionals : ['founding']);
  const lab = await startLab({ seed: seedFrom(values.seed) });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => lab.stop().then(() => process.exit(0)));

  const together = scenarios.filter(({ alone }) => !alone || scenarios.length === 1);
  for (const { id, title } of await stageAll(lab, together)) console.error(`${id}: ${title}`);
  for (const { id } of scenarios.filter((one) => !together.includes(one)))
    console.error(`${id}: left out, as it needs a lab of its own`);
  console.error(`\nThe lab runs until you press Ctrl-C. Its kubectl is ${lab.plane.binaries.kubectl}`);
  console.log(`export KUBECONFIG=${lab.kubeconfig}`);
});
