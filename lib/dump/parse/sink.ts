/** Where a file's contents go, piece by piece, so that memory follows the largest object and not the file. */
export interface Sink {
  /** One element of the list that is being read. */
  item(value: unknown): void;
  /** A whole document. If it is a list, its elements have gone to `item`, and zeros may stand in their place. */
  document(value: unknown): void;
  /** A piece that could not be parsed. */
  broken(why: string): void;
  /** A line that belongs to no document, such as a prompt or a warning. */
  aside(line: string): void;
}
