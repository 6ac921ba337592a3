const KEYWORDS =
  "break|case|chan|const|continue|default|defer|else|fallthrough|for|func|go|goto|if|import|interface|map|package|range|return|select|struct|switch|type|var";

const TOKEN = new RegExp(
  [
    /(?<comment>\/\/.*|\/\*.*?\*\/)/.source,
    /(?<literal>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|\b\d[\w.]*)/.source,
    `\\b(?<keyword>${KEYWORDS})\\b`,
  ].join("|"),
  "g",
);

/** Longer lines are generated data, and stay plain. */
const MAX_LINE = 500;

export interface Token {
  text: string;
  kind?: string;
}

/** Splits one line of Go for colouring. It does not see strings and comments that span lines. */
export function tokens(line: string): Token[] {
  if (line.length > MAX_LINE) return [{ text: line }];
  const all: Token[] = [];
  let end = 0;
  for (const { 0: text, index, groups = {} } of line.matchAll(TOKEN)) {
    all.push({ text: line.slice(end, index) }, { text, kind: Object.keys(groups).find((kind) => groups[kind]) });
    end = index + text.length;
  }
  return [...all, { text: line.slice(end) }];
}
