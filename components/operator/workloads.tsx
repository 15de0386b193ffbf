'use client';

import { Ago } from '@/components/shell/frame';
import { Empty, Section, Table, Unread } from '@/components/ui/blocks';
import { StatusText, Tag } from '@/components/ui/status';
import type { Details } from '@/lib/pages/operator';

type Pod = Details['workload'][number]['pods'][number];

const COLUMNS = ['Pod', 'Container', 'State', 'Restarts', 'Last exit', 'Memory limit', 'Node', 'Started'];

function PodRows({ pod: { name, phase, leads, node, started, containers } }: { pod: Pod }) {
  const rows = containers.length > 0 ? containers : [undefined];
  return rows.map((container, index) => (
    <tr key={container?.name ?? ''} className="whitespace-nowrap">
      <td className="font-mono text-xs">
        {index === 0 && name} {index === 0 && leads && <Tag>holds the lock</Tag>}
      </td>
      <td className="font-mono text-xs">{container?.name}</td>
      <td>
        <StatusText status={container?.isWell ? 'healthy' : 'degraded'}>{container?.state ?? phase}</StatusText>{' '}
        {phase === 'Terminating' && container && <Tag>terminating</Tag>}
      </td>
      <td>{container?.restarts}</td>
      <td>
        {container?.lastExit && (
          <>
            {container.lastExit.reason} ({container.lastExit.code}), <Ago time={container.lastExit.at} />
          </>
        )}
      </td>
      <td>{container?.memoryLimit}</td>
      <td className="font-mono text-xs">{index === 0 && node}</td>
      <td>{index === 0 && <Ago time={started} />}</td>
    </tr>
  ));
}

export function Workloads({ workloads }: { workloads: Details['workload'] }) {
  return workloads.map(({ title, ready, wanted, images, unread, pods, podCount }) => (
    <Section
      key={title}
      title={title}
      aside={
        <p className="text-xs text-muted">
          {ready} of {wanted} ready · <code>{images.join(', ')}</code>
        </p>
      }
    >
      {unread && <Unread what="its pods" why={unread} />}
      {pods.length === 0 && !unread && <Empty>It has no pods.</Empty>}
      {pods.length > 0 && (
        <Table label={`Pods of ${title}`} columns={COLUMNS}>
          {pods.map((pod) => (
            <PodRows key={pod.name} pod={pod} />
          ))}
        </Table>
      )}
      {podCount > pods.length && (
        <p className="text-xs text-muted">
          {pods.length} of {podCount} pods are listed, those that are not ready first.
        </p>
      )}
    </Section>
  ));
}
