import { JsonDocument } from './json';
import type { Sink } from './sink';
import { YAML_KEY, YamlDocument } from './yaml';
import { YamlParser } from './yaml-parser';

export interface SectionSink extends Sink {
  /** Opens a log of `kubectl cluster-info dump`. */
  log(namespace: string, pod: string, container: string): { write(text: string): void; end(): void };
}

const LOG_START = /^==== START logs for container (\S+) of pod ([^/\s]+)\/(\S+) ====/;
const LOG_END = /==== END logs for container \S+ of pod \S+ ====\s*$/;
/** Narrow enough to leave out a prompt such as `[root@bastion ~]#`. */
const JSON_START = /^\s*(?:\{\s*(?:["}]|\w+:|$)|\[\s*(?:[{\]]|$))/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with the escape character
const COLOUR = /\u001b\[[\d;]{0,20}m/g;
/** A line longer than this is passed on in parts. */
const LONG_LINE = 1024 * 1024;

/** Splits text into the JSON values, YAML documents and logs that stand in it, in any order and with anything between. */
export class Sections {
  private readonly yaml = new YamlParser();
  private open?: JsonDocument | YamlDocument;
  private log?: ReturnType<SectionSink['log']>;
  private pending = '';
  private line = 1;
  private atLineStart = true;

  constructor(private readonly sink: SectionSink) {}

  write(chunk: string): void {
    const text = (this.pending + chunk).replace(COLOUR, '');
    let start = 0;
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
      // Empty lines in a row are taken as one, since a small archive can hold millions.
      const isEmpty = end === start;
      while (isEmpty && text[end + 1] === '\n') end += 1;
      this.take(text.slice(start, end + 1));
      this.line += isEmpty ? end + 1 - start : 1;
      start = end + 1;
      this.atLineStart = true;
    }
    this.pending = text.slice(start);
    if (this.pending.length > LONG_LINE) {
      this.take(this.pending);
      this.pending = '';
      this.atLineStart = false;
    }
  }

  end(): void {
    if (this.pending) this.take(`${this.pending}\n`);
    this.close();
  }

  private close(): void {
    this.open?.end();
    this.log?.end();
    this.open = undefined;
    this.log = undefined;
  }

  private take(fragment: string): void {
    const [, container, namespace = '', pod = ''] = (fragment[0] === '=' && LOG_START.exec(fragment)) || [];
    if (container) {
      this.close();
      this.log = this.sink.log(namespace, pod, container);
    } else if (this.log) {
      // kubectl puts no line break before the closing mark.
      const end = fragment.includes('==== END') ? fragment.search(LOG_END) : -1;
      this.log.write(end < 0 ? fragment : fragment.slice(0, end));
      if (end >= 0) this.close();
    } else if (this.open instanceof YamlDocument) {
      if (!this.atLineStart) this.open.write(fragment);
      else if (!this.open.writeLine(fragment, this.line)) {
        this.close();
        this.takeOutsideYaml(fragment);
      }
    } else this.takeOutsideYaml(fragment);
  }

  private takeOutsideYaml(fragment: string): void {
    let rest: string | undefined = fragment;
    while (rest !== undefined) {
      if (!(this.open instanceof JsonDocument)) {
        // Files that were joined keep their byte order marks.
        rest = rest.replace(/^\ufeff?(?:---(?=\s)|,)?/, '');
        if (!JSON_START.test(rest)) {
          this.beginYaml(rest);
          return;
        }
        this.open = new JsonDocument(this.sink, this.yaml, this.line);
      }
      rest = this.open.write(rest, this.line);
      if (rest !== undefined) this.open = undefined;
    }
  }

  private beginYaml(line: string): void {
    const text = line.trimStart();
    if (YAML_KEY.test(text.replace(/^- +/, '')) || /^-\s*(\{|$)/.test(text)) {
      this.open = new YamlDocument(this.sink, this.yaml, this.line, line.length - text.length);
      this.open.writeLine(line, this.line);
    } else if (!/^(#|%|\.\.\.|$)/.test(text)) this.sink.aside(text.trimEnd());
  }
}
