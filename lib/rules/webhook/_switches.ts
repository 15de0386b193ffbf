import type { Backend } from '@/lib/discovery/backends';
import { type Setting, settingsOf } from '@/lib/discovery/settings';
import { unregister } from '@/lib/fixes/registrations';
import type { Model } from '@/lib/model/model';
import { titleOf } from '@/lib/snapshot/objects';
import type { Description } from '../rule';

const SERVER = '(admission.|conversion.)?webhooks?(.server)?';

const DISABLES = new RegExp(`^(--|\\w+_)?(disable.${SERVER}|${SERVER}.disabled?)$`, 'i');

const ENABLES = new RegExp(`^(--|\\w+_)?(enable.${SERVER}|${SERVER}.enabled?)$`, 'i');

function turnsServerOff({ name, value = '' }: Setting): boolean {
  return (DISABLES.test(name) && /^(true|1)$/i.test(value)) || (ENABLES.test(name) && /^(false|0)$/i.test(value));
}

/** Where a flag or a variable turns the webhook server off, that is why nothing answers, and no other port would. */
export function withSwitch(model: Model, backend: Backend, description: Description): Description {
  for (const workload of backend.workloads) {
    const setting = settingsOf(workload).find(turnsServerOff);
    if (!setting) continue;
    const off = `${setting.name}=${setting.value}`;
    const removal = unregister(model, backend);
    return {
      headline: `${workload.metadata.name}: ${off} turns its webhook server off`,
      summary: `${description.summary.slice(0, -1)}: ${off} turns its webhook server off.`,
      evidence: [...description.evidence, model.fact(workload, `Container ${setting.container.name} has ${off}.`)],
      fix: {
        ...removal,
        summary: `Turn the server of ${titleOf(workload)} on, in the chart or manifest that sets ${setting.name}. If it is meant to be off, ${removal.summary}`,
      },
    };
  }
  return description;
}
