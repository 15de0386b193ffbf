import { Hops } from '@/components/charts/hops';
import { Disclosure, Facts } from '@/components/ui/blocks';
import type { Details } from '@/lib/pages/operator';
import { printable } from '@/lib/text/words';

export function OlmChain({ hops, versions, messages }: Details['olm']) {
  return (
    <>
      {hops.length > 0 && <Hops label="How it is installed" hops={hops} />}
      {versions && (
        <Facts
          facts={{
            Installed: <code>{versions.installed ?? 'Nothing'}</code>,
            Wanted: <code>{versions.wanted ?? 'Not resolved'}</code>,
            Channel: versions.channel || "The package's default",
            Approval: versions.approval,
          }}
        />
      )}
      {messages.length > 0 && (
        <Disclosure title="Raw conditions and resolver text">
          {messages.map(({ source, text }) => (
            <div key={source + text} className="panel space-y-1 p-2">
              <p className="text-xs font-medium text-muted">{source}</p>
              <pre className="verbatim">{printable(text)}</pre>
            </div>
          ))}
        </Disclosure>
      )}
    </>
  );
}
