import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf } from '@/lib/snapshot/objects';
import type { Container, Workload } from '@/lib/snapshot/schemas/workloads';
import { foundValue } from '@/lib/snapshot/snapshot';
import type { View } from '@/lib/snapshot/view';
import { memoizeWeakly } from '@/lib/text/collections';

/** A flag (always spelled with two dashes) or an environment variable. */
export interface Setting {
  name: string;
  /** Undefined where it comes from something that was not read. */
  value?: string;
  container: Container;
}

function variablesOf(container: Container, workload: Workload): Setting[] {
  const { annotations, labels } = workload.spec.template.metadata;
  return container.env.map(({ name, value, valueFrom }) => {
    const path = valueFrom?.fieldRef?.fieldPath;
    const [, map, key = ''] = /^metadata\.(annotations|labels)\['(.+)'\]$/.exec(path ?? '') ?? [];
    if (map) return { name, container, value: (map === 'labels' ? labels : annotations)[key] ?? '' };
    return {
      name,
      container,
      value: path === 'metadata.namespace' ? namespaceOf(workload) : valueFrom ? undefined : (value ?? ''),
    };
  });
}

function flagsOf(container: Container, variables: Setting[]): Setting[] {
  const expand = (word: string) =>
    word.replace(
      /\$[({]?(\w+)[)}]?/g,
      (whole, name) => variables.find((variable) => variable.name === name)?.value ?? whole,
    );
  // A shell script in one argument holds flags too.
  const words = [...container.command, ...container.args].flatMap((word) =>
    word.startsWith('-') ? [word] : word.split(/\s+/),
  );
  return words.flatMap((word, index) => {
    const [, name, inline] = /^--?([a-z][\w.-]*)(?:[= ](.*))?$/is.exec(word) ?? [];
    const next = words[index + 1];
    const value = expand(inline ?? (next === undefined || next.startsWith('-') ? 'true' : next)).replace(
      /^["']|["']$/g,
      '',
    );
    return name ? [{ name: `--${name}`, container, value: value.includes('$') ? undefined : value }] : [];
  });
}

export const settingsOf = memoizeWeakly((workload: Workload): Setting[] =>
  workload.spec.template.spec.containers.flatMap((container) => {
    const variables = variablesOf(container, workload);
    return [...flagsOf(container, variables), ...variables];
  }),
);

/** One setting, followed into ConfigMaps. The values of a repeated flag are joined with commas. */
export function readSetting(view: View, workload: Workload, name: string): Setting | undefined {
  const configMap = (mapName: string) => view.get(Kinds.ConfigMap, namespaceOf(workload), mapName);
  const [first, ...more] = settingsOf(workload).filter((setting) => setting.name === name);
  if (first?.value !== undefined) {
    return {
      ...first,
      value: [first, ...more.filter(({ container }) => container === first.container)]
        .map(({ value }) => value)
        .join(','),
    };
  }
  if (first) {
    const source = first.container.env.find((variable) => variable.name === name)?.valueFrom?.configMapKeyRef;
    const read = source && configMap(source.name);
    if (read?.state === 'found' || read?.state === 'absent') {
      const value = foundValue(read)?.data[source?.key ?? ''];
      return value === undefined ? undefined : { ...first, value };
    }
    return first;
  }
  for (const container of name.startsWith('--') ? [] : workload.spec.template.spec.containers) {
    for (const { configMapRef } of container.envFrom) {
      const read = configMapRef && configMap(configMapRef.name);
      if (!read || read.state === 'absent') continue;
      if (read.state !== 'found' || name in read.value.data)
        return { name, container, value: foundValue(read)?.data[name] };
    }
  }
  return undefined;
}

/** Whether flags or variables turn leader election on or off. Undefined where they do not say. */
export const electsByFlag = memoizeWeakly((workload: Workload): boolean | undefined => {
  const flag = settingsOf(workload).find(({ name }) =>
    /^(--)?(\w+_)?(enable.)?leader.?elect(ion)?(.enabled?)?$/i.test(name),
  );
  return flag?.value === undefined ? undefined : !/^(false|0|)$/i.test(flag.value);
});

export function electionNamespace(workload: Workload): string | undefined {
  return settingsOf(workload).find(({ name }) => /(leader|election|lease).*namespace/i.test(name))?.value || undefined;
}
