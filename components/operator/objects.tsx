'use client';

import { setParams, useParam } from '@/components/live/url-state';
import { Empty } from '@/components/ui/blocks';
import type { Details } from '@/lib/pages/operator';
import { groupBy } from '@/lib/text/collections';
import { printable } from '@/lib/text/words';
import { Proxied, TextPane } from './proxied';

async function asYaml(body: string): Promise<string> {
  const { dump } = await import('js-yaml');
  const object = JSON.parse(body);
  delete object.metadata?.managedFields;
  return dump(object, { lineWidth: -1, noArrayIndent: true });
}

export function Objects({ objects }: { objects: Details['objects'] }) {
  const asked = useParam('object');
  const chosen = asked ? objects.find(({ key }) => key === asked) : objects[0];
  return (
    <div className="grid items-start gap-4 md:grid-cols-[20rem_minmax(0,1fr)]">
      <nav aria-label="Objects" className="panel max-h-64 space-y-2 overflow-y-auto p-1.5 md:max-h-[75vh]">
        {[...groupBy(objects, ({ kind }) => kind)].map(([kind, ofKind]) => (
          <div key={kind}>
            <p className="px-1.5 text-xs font-medium text-muted">{kind}</p>
            {ofKind.map(({ key, name }) => (
              <button
                key={key}
                type="button"
                title={key}
                aria-current={key === chosen?.key}
                onClick={() => setParams({ object: key })}
                className="block w-full truncate rounded px-1.5 py-1 text-left font-mono text-xs hover:bg-sunken aria-[current=true]:bg-accent-soft"
              >
                {name}
              </button>
            ))}
          </div>
        ))}
      </nav>
      {chosen ? (
        <Proxied title={`${chosen.key}, with secret values removed`} path={chosen.path} format={asYaml}>
          {(yaml) => <TextPane label="YAML">{printable(yaml)}</TextPane>}
        </Proxied>
      ) : (
        <Empty>{asked ? `${asked} is no longer one of this operator's objects.` : 'It has no objects.'}</Empty>
      )}
    </div>
  );
}
