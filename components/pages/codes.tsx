import { Shell } from '@/components/shell/shell';
import { Section } from '@/components/ui/blocks';
import { Link } from '@/components/ui/link';
import type { CodeDocs } from '@/lib/pages/codes';
import { SIGNAL_TITLES } from '@/lib/report/status';
import { urls } from '@/lib/report/urls';
import { groupBy } from '@/lib/text/collections';

/** A rule's docs are Markdown, of which they use only code spans. */
function Prose({ text }: { text: string }) {
  return (
    <p className="text-[0.875rem] leading-6">
      {[...text.split('`').entries()].map(([index, part]) =>
        index % 2 === 1 ? (
          <code key={index} className="rounded bg-sunken px-1 py-0.5">
            {part}
          </code>
        ) : (
          part
        ),
      )}
    </p>
  );
}

export function CodePage({ entry: { code, signal, title, meaning, impact, decided, fix } }: { entry: CodeDocs }) {
  const parts = { Meaning: meaning, Impact: impact, 'How it is decided': decided, Fix: fix };
  return (
    <Shell title={code}>
      <article className="panel mx-auto max-w-3xl space-y-4 p-6">
        <div className="space-y-1">
          <p className="text-xs text-muted">
            <Link href={urls.codes()}>Finding codes</Link> · {SIGNAL_TITLES[signal]}
          </p>
          <h1 className="page-title">{title}</h1>
          <code className="text-muted">{code}</code>
        </div>
        {Object.entries(parts).map(([heading, text]) => (
          <section key={heading}>
            <h2 className="eyebrow">{heading}</h2>
            <Prose text={text} />
          </section>
        ))}
      </article>
    </Shell>
  );
}

export function CodeIndex({ entries }: { entries: CodeDocs[] }) {
  return (
    <Shell title="Finding codes">
      <h1 className="page-title">Finding codes</h1>
      <div className="grid items-start gap-x-5 gap-y-4 lg:grid-cols-2">
        {[...groupBy(entries, ({ signal }) => signal)].map(([signal, ofSignal]) => (
          <Section key={signal} title={SIGNAL_TITLES[signal]}>
            <ul className="panel divide-y divide-line">
              {ofSignal.map(({ code, title }) => (
                <li key={code} className="flex flex-wrap items-baseline justify-between gap-x-4 px-3 py-1.5">
                  <Link href={urls.code(code)}>{title}</Link>
                  <code className="text-muted">{code}</code>
                </li>
              ))}
            </ul>
          </Section>
        ))}
      </div>
    </Shell>
  );
}
