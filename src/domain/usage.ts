/** Token counts under the names that run records and the analytics log use. `input` excludes cached tokens. */
export interface Usage {
  input: number;
  output: number;
  reasoning: number;
  cache_read: number;
  cache_write: number;
}
