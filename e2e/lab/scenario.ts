import { readdirSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import pLimit from 'p-limit';
import type { Ref } from '@/lib/snapshot/objects';
import { messageOf } from '@/lib/text/words';
import type { Lab } from './lab';

type Pattern = string | RegExp;

export interface ExpectedRoot {
  /** Left out by whoever stages a scenario without sight of the rules: any code at the right object is then right. */
  code?: string;
  /** Where a person must act. */
  object: Ref;
  /** Other objects of the same fault, at which a person must act too. */
  alsoAt?: Ref[];
  severity?: 'critical' | 'warning';
  /** The evidence only narrows it down, so the finding must say `likely`. Without this it must say `confirmed`. */
  narrowed?: boolean;
  /** Each must occur in the summary or the evidence. */
  says?: Pattern[];
  /** Each must occur in the fix's summary or its commands. */
  fix?: Pattern[];
  /** Codes that must be found beneath it, however deep. */
  symptoms?: string[];
}

export interface Answer {
  /** Every root cause at warning or above. Empty for a false alarm. */
  roots: ExpectedRoot[];
  /** For a false alarm: the alarming words, which must be in what was read of the scenario. They prove the staging. */
  despite?: Pattern[];
  /** Codes of symptoms that another scenario's fault really does cause too, when they share a cluster. */
  sharedSymptoms?: string[];
  /** What must clear them all: `suggested` pastes the commands of each root's fix into a shell. */
  repair?: 'suggested' | (() => Promise<unknown>);
}

export interface Scenario {
  title: string;
  /** The public report that it restages. */
  source?: string;
  /** It breaks a whole cluster, or cannot share one, so it gets its own. */
  alone?: boolean;
  /** Stages the incident in namespaces of its own, and returns the right answer. */
  stage(lab: Lab): Promise<Answer>;
}

export interface NamedScenario extends Scenario {
  /** Its file's name and folder. */
  id: string;
  area: string;
}

/** All that is needed to mark a report, in the lab or from a recording. */
export interface Expectation extends Omit<Answer, 'repair'> {
  id: string;
  area: string;
  /** The namespaces and cluster-scoped objects that the scenario made, as `Kind/name`. */
  territory: Set<string>;
}

export interface Staged extends NamedScenario, Answer, Expectation {
  lab: Lab;
}

const FOLDER = fileURLToPath(new URL('../scenarios', import.meta.url));
const STAGED_AT_ONCE = 8;

export function scenario(definition: Scenario): Scenario {
  return definition;
}

/** The scenarios in `e2e/scenarios/<area>/<id>.ts`: all, or those whose area is a filter or whose id starts with one. */
export async function loadScenarios(filters: string[] = []): Promise<NamedScenario[]> {
  const files = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }).sort();
  const all = files.flatMap((file) => {
    const [, area, id] = /^([\w-]+)\/([^_.][\w-]*)\.ts$/.exec(file) ?? [];
    return area && id ? [{ area, id, file }] : [];
  });
  const selects = (filter: string) => all.filter(({ area, id }) => area === filter || id.startsWith(filter));
  const unknown = filters.find((filter) => selects(filter).length === 0);
  if (unknown) throw new Error(`No scenario matches "${unknown}". There are: ${all.map(({ id }) => id).join(', ')}.`);
  const chosen = filters.length > 0 ? [...new Set(filters.flatMap(selects))] : all;
  return Promise.all(
    chosen.map(async ({ area, id, file }) => {
      const { default: definition } = await import(pathToFileURL(path.join(FOLDER, file)).href);
      if (!definition?.stage)
        throw new Error(`${file} has no scenario as its default export. Helpers are named _*.ts.`);
      return { ...definition, area, id };
    }),
  );
}

export function stageAll(lab: Lab, scenarios: NamedScenario[]): Promise<Staged[]> {
  return pLimit(STAGED_AT_ONCE).map(scenarios, async (one) => {
    const own = lab.fork();
    try {
      return { ...one, ...(await one.stage(own)), lab: own, territory: own.territory };
    } catch (error) {
      throw new Error(`Could not stage ${one.id}: ${messageOf(error)}`, { cause: error });
    }
  });
}
