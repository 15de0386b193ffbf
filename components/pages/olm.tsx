'use client';

import { type PageProps, usePage } from '@/components/live/use-page';
import { NotKept } from '@/components/shell/banners';
import { OperatorLink } from '@/components/shell/frame';
import { Empty, Section, Table, Unread } from '@/components/ui/blocks';
import { StatusText } from '@/components/ui/status';
import type { PageData } from '@/lib/pages';
import { SignalPage } from './signal-page';

type Inventory = NonNullable<PageData<'olm'>['inventory']>;

const nameOf = ({ namespace, name }: { namespace?: string; name: string }) =>
  [namespace, name].filter(Boolean).join('/');

function Catalogs({ catalogs }: Inventory) {
  return (
    <Section title="Catalogs">
      <Table label="Catalogs" columns={['Catalog', 'State', 'Source', 'Depended on by']}>
        {catalogs.map((catalog) => (
          <tr key={catalog.key}>
            <td className="font-mono text-xs">{nameOf(catalog)}</td>
            <td>
              <StatusText status={catalog.status}>{catalog.state ?? 'No status'}</StatusText>
            </td>
            <td className="min-w-48 font-mono text-xs wrap-anywhere">{catalog.image}</td>
            <td className="text-xs">
              {catalog.dependents.map((id) => (
                <p key={id} className="leading-6">
                  <OperatorLink id={id} query={{ tab: 'olm' }} />
                </p>
              ))}
              {catalog.dependents.length === 0 && <span className="text-muted">No Subscription names it</span>}
            </td>
          </tr>
        ))}
      </Table>
    </Section>
  );
}

function Installs({ installs }: Inventory) {
  return (
    <Section title="Subscriptions and other installs">
      <Table
        label="Installs"
        columns={['Operator', 'State', 'Installed by', 'Catalog', 'Channel', 'Approval', 'Installed', 'Wanted']}
      >
        {installs.map(({ operator, status, kind, name, catalog, channel, approval, installed, wanted }) => (
          <tr key={operator} className="text-xs">
            <td>
              <OperatorLink id={operator} query={{ tab: 'olm' }} />
            </td>
            <td>
              <StatusText status={status} />
            </td>
            <td>
              {kind} <code className="wrap-normal">{name}</code>
            </td>
            <td className="font-mono">{catalog && nameOf(catalog)}</td>
            <td>{channel}</td>
            <td>{approval}</td>
            <td className="font-mono">{installed ?? '–'}</td>
            <td className="font-mono">{wanted && wanted === installed ? 'the same' : (wanted ?? '–')}</td>
          </tr>
        ))}
      </Table>
    </Section>
  );
}

export function OlmPage(props: PageProps<'olm'>) {
  const live = usePage('olm', props);
  const { inventory } = live.data;
  const isBare = inventory && !inventory.unread && inventory.catalogs.length + inventory.installs.length === 0;
  return (
    <SignalPage signal="olm" {...live}>
      {!inventory && <NotKept />}
      {inventory?.unread && <Unread what="Subscriptions" why={inventory.unread} />}
      {isBare && <Empty>Does not apply: this cluster has no catalog, and nothing that OLM installed.</Empty>}
      {inventory && inventory.catalogs.length > 0 && <Catalogs {...inventory} />}
      {inventory && inventory.installs.length > 0 && <Installs {...inventory} />}
    </SignalPage>
  );
}
