'use client';

import { type PageProps, usePage } from '@/components/live/use-page';
import { ClusterShell } from '@/components/shell/cluster-shell';
import { OperatorLink } from '@/components/shell/frame';
import { Empty, Facts, Section, Table, UNREAD_WORDS } from '@/components/ui/blocks';
import { Snippet } from '@/components/ui/copy';
import { StatusText } from '@/components/ui/status';
import { SIGNAL_TITLES } from '@/lib/report/status';

export function CoveragePage(props: PageProps<'coverage'>) {
  const { data, lost } = usePage('coverage', props);
  const { frame, gaps, rules, chartValues, unknowns, requestsPerSecond, namespaces } = data;
  return (
    <ClusterShell frame={frame} lost={lost} page="coverage">
      <h1 className="page-title">Coverage</h1>
      <Facts
        facts={{
          'Cluster id': <code>{frame.cluster.id}</code>,
          'Limited to': namespaces?.join(', '),
          'Our requests':
            requestsPerSecond !== undefined &&
            `${requestsPerSecond.toFixed(2)} a second to the API server, over the last minute`,
        }}
      />
      <Section title="What could not be read">
        {gaps.length === 0 ? (
          <Empty>Nothing. All that the checks asked for was read.</Empty>
        ) : (
          <Table label="Gaps" columns={['State', 'What', 'Why', 'Permission']}>
            {gaps.map(({ what, why, state, permission }) => (
              <tr key={`${what} ${why}`}>
                <td>
                  <StatusText status="unknown">{UNREAD_WORDS[state]}</StatusText>
                </td>
                <td className="min-w-56 wrap-anywhere">{what}</td>
                <td className="min-w-56 wrap-anywhere text-muted">{why}</td>
                <td className="font-mono text-xs">{permission}</td>
              </tr>
            ))}
          </Table>
        )}
      </Section>
      {rules.length > 0 && (
        <Section title="The RBAC rules that would close these gaps">
          <p className="text-muted">
            Each is optional. Add those that you are willing to grant to a ClusterRole, or to a Role in the namespaces
            named above.
          </p>
          <div className="panel p-2">
            <Snippet text={['rules:', ...rules].join('\n')} label="Copy rules" />
          </div>
        </Section>
      )}
      {chartValues.length > 0 && (
        <Section title="With the Helm chart">
          <p className="text-muted">
            Add these to the values that are already set. <code>opvitals rbac</code> prints the whole of them.
          </p>
          <div className="panel p-2">
            <Snippet text={chartValues.join('\n')} label="Copy values" />
          </div>
        </Section>
      )}
      {unknowns.length > 0 && (
        <Section title="Signals that are unknown">
          <Table label="Unknown signals" columns={['Operator', 'Signal', 'Why']}>
            {unknowns.map(({ operator, signal, summary }) => (
              <tr key={`${operator} ${signal}`}>
                <td>
                  <OperatorLink id={operator} query={{ tab: signal }} />
                </td>
                <td className="whitespace-nowrap">{SIGNAL_TITLES[signal]}</td>
                <td className="min-w-64 text-muted">{summary}</td>
              </tr>
            ))}
          </Table>
        </Section>
      )}
    </ClusterShell>
  );
}
