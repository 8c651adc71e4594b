export type Arguments = Record<string, unknown>;

/** The members of a REST request's body, besides `args`. */
export interface CallOptions {
  all?: boolean;
  limit?: number;
  maxPages?: number;
  maxTier?: 1 | 2 | 3;
  view?: {fields?: string[]; maxChars?: number};
  [option: string]: unknown;
}

export interface Result<Data = unknown> {
  ok: boolean;
  class: string;
  data: Data;
  tier?: number;
  hasMore?: boolean;
  nextPage?: unknown;
  warnings?: string[];
  [member: string]: unknown;
}

export interface Settings {
  /** The address of a `sitecall serve`. Without it, a private one starts at the first call. */
  url?: string;
  /** By default, SITECALL_TOKEN. */
  token?: string;
  /** The private server's flags, such as `['--allow-writes']`. */
  flags?: string[];
  /** By default, the program that came with this package. */
  program?: string;
}

/** A result that is not ok. */
export class Failure extends Error {
  /** Such as `drift` or `auth`. */
  readonly class: string;
  readonly reason: string;
  /** What to do about it. */
  readonly next: string;
  readonly result: Result;
}

export class Sitecall {
  constructor(settings?: Settings);
  /** Calls a read. */
  call<Data = unknown>(site: string, op: string, args?: Arguments, options?: CallOptions): Promise<Result<Data>>;
  /** Calls a write, once. The server needs --allow-writes. */
  write<Data = unknown>(site: string, op: string, args?: Arguments,
    options?: CallOptions & {again?: boolean; idempotencyKey?: string}): Promise<Result<Data>>;
  /** Yields the rows of every page as they come. A list that breaks off throws a Failure. */
  rows<Row = unknown>(site: string, op: string, args?: Arguments, options?: CallOptions): AsyncGenerator<Row>;
  /** Makes a read from a page. The options are those of `learn_site`. */
  learn(url: string, options?: {args?: Arguments; args2?: Arguments; want?: Record<string, string>;
    site?: string; op?: string; [option: string]: unknown}): Promise<Result & {site: string; op: string}>;
  /** Makes any REST request, and follows its job to the end. */
  request(method: 'GET' | 'POST', path: string, body?: unknown): Promise<Result>;
  /** Ends the private server. A client that is not closed does not keep the process alive. */
  close(): Promise<void>;
}
