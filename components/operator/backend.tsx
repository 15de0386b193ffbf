'use client';

import { Hops } from '@/components/charts/hops';
import { Fingerprint } from '@/components/charts/lifetimes';
import { Ago, OperatorLink } from '@/components/shell/frame';
import { Disclosure, Section, Table } from '@/components/ui/blocks';
import { StatusMark, StatusText } from '@/components/ui/status';
import type { BackendView } from '@/lib/pages/backends';
import { count, printable } from '@/lib/text/words';

const TONES = { passes: 'healthy', fails: 'failing', unknown: 'unknown', silent: 'none' } as const;

function Checks({ backend: { key, checks } }: { backend: BackendView }) {
  return (
    <Table label={`Checks of ${key}`} columns={['Check', 'What it proves', 'What it sees', 'Age']}>
      {checks.flatMap(({ name, proves, results }) =>
        [...results.entries()].map(([index, { state, text, at }]) => (
          <tr key={`${name} ${index}`}>
            {index === 0 && (
              <>
                <th scope="row" rowSpan={results.length} className="font-medium whitespace-nowrap">
                  {name}
                </th>
                <td rowSpan={results.length} className="w-1/4 min-w-48 text-xs text-muted">
                  {proves}
                </td>
              </>
            )}
            <td className="min-w-72 wrap-anywhere">
              <StatusMark status={TONES[state]} /> {printable(text)}
            </td>
            <td className="text-xs text-muted">
              <Ago time={at} />
            </td>
          </tr>
        )),
      )}
    </Table>
  );
}

function Identities({ backend: { key, identities } }: { backend: BackendView }) {
  const { wanted, actual } = identities;
  return (
    <Table
      label={`Wanted and actual certificates of ${key}`}
      columns={['Certificate', 'Names', 'Signed by', 'SHA-256', 'Verdict']}
    >
      <tr className="bg-sunken/60">
        <th scope="row" className="font-medium">
          Wanted by the API server
        </th>
        <td className="font-mono text-xs">{wanted.host}</td>
        <td className="text-xs">
          {wanted.roots.map(({ subject, fingerprint }) => (
            <p key={fingerprint}>{subject}</p>
          ))}
          {wanted.roots.length === 0 && 'No CA in the caBundle'}
        </td>
        <td className="text-xs whitespace-nowrap">
          {wanted.roots.map(({ fingerprint }) => (
            <p key={fingerprint}>
              <Fingerprint value={fingerprint} /> (CA)
            </p>
          ))}
        </td>
        <td />
      </tr>
      {actual.map(({ where, names, coversHost, issuer, fingerprint, refusal }) => (
        <tr key={where}>
          <th scope="row" className="min-w-48 font-normal">
            {where}
          </th>
          <td className={`font-mono text-xs ${coversHost ? '' : 'text-failing'}`}>{names.join(', ') || 'No SAN'}</td>
          <td className="text-xs">{issuer}</td>
          <td className="whitespace-nowrap">
            <Fingerprint value={fingerprint} />
          </td>
          <td>
            {wanted.isVerified ? (
              <StatusText status={refusal ? 'failing' : wanted.roots.length > 0 ? 'healthy' : 'unknown'}>
                {refusal ?? (wanted.roots.length > 0 ? 'Accepted' : 'No CA to verify against')}
              </StatusText>
            ) : (
              <StatusText status="none">Not verified</StatusText>
            )}
          </td>
        </tr>
      ))}
    </Table>
  );
}

function Callers({ backend: { key, registrations, impact } }: { backend: BackendView }) {
  return (
    <Disclosure title={`${count(registrations.length, 'caller')}, and what an outage does`}>
      <p>{impact}</p>
      <Table label={`Callers of ${key}`} columns={['Name', 'Type', 'Registered in', 'When a call fails']}>
        {registrations.map(({ type, name, registration, failsClosed }) => (
          <tr key={`${registration} ${name}`}>
            <td className="font-mono text-xs">{name}</td>
            <td>{type === 'api' ? 'aggregated API' : type}</td>
            <td className="font-mono text-xs">{registration}</td>
            <td>{failsClosed ? 'The request fails' : 'It is let through unchecked'}</td>
          </tr>
        ))}
      </Table>
    </Disclosure>
  );
}

/** `isBrief` draws the path alone, where the operator's own tab has the rest. */
export function Backend({ backend, isBrief }: { backend: BackendView; isBrief?: boolean }) {
  const { key, operator, hops } = backend;
  const owner = operator
    ? isBrief && <OperatorLink id={operator} query={{ tab: 'webhooks' }} />
    : 'No operator owns it';
  return (
    <Section title={key} aside={<p className="text-xs text-muted">{owner}</p>}>
      <Hops label={`Path of a call to ${key}`} hops={hops} />
      {!isBrief && (
        <>
          <Checks backend={backend} />
          <Identities backend={backend} />
          <Callers backend={backend} />
        </>
      )}
    </Section>
  );
}
