import type { ResourceQuery } from '@/lib/config/schema';
import { definitionsNamed } from '@/lib/model/resources/definitions';
import type { Finding } from '@/lib/report/schema';
import { type CauseTree, causeTrees, membersOf } from '@/lib/report/tree';
import type { Answer, Why } from '@/lib/report/why';
import { faultInWords } from '@/lib/report/wording';
import { causeList } from './causes';
import { frameOf, momentOf, type PageQuery, type Source } from './moment';

/** The summary from the last link of its chain on, since the chain is drawn beneath it. */
function conclusionOf({ summary, chain, resource }: Why): string {
  const steps = summary.split(' → ');
  const opensWithChain = steps[0] === `${resource.kind} ${resource.name}` && steps.length >= chain.length;
  return opensWithChain && chain.length > 1 ? steps.slice(chain.length - 1).join(' → ') : summary;
}

/** The answer in a line, and the root cause whose headline that line repeats. */
function answerOf(why: Why, trees: CauseTree[]) {
  const line = conclusionOf(why);
  const isRepeated = (root: Finding) =>
    faultInWords(root)
      .split('…')
      .every((part) => line.includes(part.trim()));
  return { line, cause: trees.find(({ root }) => isRepeated(root))?.root.id };
}

/** The page of one custom resource. It alone may have to read more of the cluster, so it is not among `pageData`'s. */
export async function resourcePage(source: Source & { why(asked: ResourceQuery): Promise<Answer> }, query: PageQuery) {
  const { type = '', name = '' } = query;
  const namespace = query.namespace === '-' ? undefined : query.namespace;
  const moment = momentOf(source, query.at);
  const answer = moment.diagnosis && (await source.why({ kind: type, namespace, name }));
  const why = answer && 'state' in answer ? answer : undefined;
  const { findings } = moment.report;

  const treesOnRecord = () => {
    const kinds = definitionsNamed(source.diagnosis.model, type).map(({ spec }) => spec.names.kind);
    const isAbout = ({ object }: Finding) =>
      object.name === name && object.namespace === namespace && (kinds.length === 0 || kinds.includes(object.kind));
    return causeTrees(findings).filter((tree) => membersOf(tree).some(isAbout));
  };
  const trees = answer ? causeTrees(why?.findings ?? []) : treesOnRecord();
  return {
    frame: frameOf(source, moment),
    asked: { type, namespace, name },
    why,
    answer: why && answerOf(why, trees),
    noAnswer: answer && 'error' in answer ? answer : undefined,
    causes: causeList(trees, moment, query, { withDetails: true }),
    /** Findings that the report only counts, and so has no link or postmortem for. */
    unlisted: (why?.findings ?? []).map(({ id }) => id).filter((id) => !findings.some((each) => each.id === id)),
  };
}

export type ResourceData = Awaited<ReturnType<typeof resourcePage>>;
