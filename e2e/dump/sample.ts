import { DEFAULT_CONFIG } from '@/lib/config/schema';
import { diagnose } from '@/lib/engine/diagnose';
import type { Report } from '@/lib/report/schema';
import type { Snapshot } from '@/lib/snapshot/snapshot';
import { Fixture } from '@/lib/testing/fixture';
import { MINUTE } from '@/lib/text/time';
import type { Capture } from './layouts';

export const LAST_WORDS = 'panic: the widget index is corrupt';

/** Two operators: `widgets/widget-operator` crashes in a loop, and `gadgets/gadget-operator` is well. */
export function sampleCluster(): { fixture: Fixture; capture: Capture } {
  const fixture = new Fixture();
  const well = fixture.operator('gadget');
  fixture.crashLoop();
  const log = ({ metadata }, previous: boolean, line: string) => ({
    namespace: metadata.namespace,
    pod: metadata.name,
    container: 'manager',
    previous,
    text: `${fixture.ago('1m')} ${line}\n`,
  });
  const logs = [
    log(fixture.pod, true, LAST_WORDS),
    log(fixture.pod, false, LAST_WORDS),
    log(well.pod, false, 'started'),
  ];
  return {
    fixture,
    capture: { at: new Date(fixture.now), objects: JSON.parse(JSON.stringify(fixture.objects)), logs },
  };
}

export function reportOn(snapshot: Snapshot): Report {
  return diagnose(snapshot, { graceMs: 2 * MINUTE, config: DEFAULT_CONFIG }).report;
}

/** The root causes at warning or above, as `code name`. */
export function rootsIn({ findings }: Report): string[] {
  return findings
    .filter(({ severity, causedBy }) => severity !== 'info' && causedBy.length === 0)
    .map(({ code, object }) => `${code} ${object.name}`);
}
