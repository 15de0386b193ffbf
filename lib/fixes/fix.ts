import { typeOf } from '@/lib/model/kubectl';
import type { Model } from '@/lib/model/model';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import { unique } from '@/lib/text/collections';
import { isReadOnly } from '@/lib/text/shell';
import { managedBy } from './managed-by';

export interface Fix {
  summary: string;
  commands: string[];
  /** Commands that delete what cannot be had back, or that stop an operator. Only a confirmed finding offers them. */
  destructive?: string[];
  /** The object that the commands change. If something else manages it, the fix goes on to say where the change belongs. */
  edits?: KubeObject;
}

/** The fix as a report gives it. A command that its object's manager would revert gives way to one that lasts. */
export function finishFix(model: Model, { summary, commands, destructive = [], edits }: Fix, isConfirmed: boolean) {
  const manager = edits && managedBy(model, edits);
  const isReverted = (command: string) =>
    edits &&
    manager?.reverts &&
    !isReadOnly(command) &&
    command.split(' ').includes(`${typeOf(edits)}/${edits.metadata.name}`);
  const offered = [...commands, ...(isConfirmed ? destructive : [])];
  const lasting = offered.filter((command) => !isReverted(command));
  const instead =
    edits && lasting.length < offered.length
      ? [manager?.source ? model.kubectl.on(manager.source, 'edit') : model.kubectl.show(edits)]
      : [];
  const withheld =
    !isConfirmed && destructive.length > 0 && 'No command that deletes is given, because the cause is not confirmed.';
  return {
    summary: [summary, manager?.note, withheld].filter(Boolean).join(' '),
    commands: unique([...instead, ...lasting]),
  };
}
