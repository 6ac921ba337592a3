import type { ComponentChildren } from "preact";
import type { FunctionCost } from "../api/types";
import { type Measure, peak, sides } from "../model/table";
import { Amount, Change, ChangeTitle, Value } from "../parts/cells";

export interface Column {
  order: string;
  title: ComponentChildren;
  help: string;
  wide?: boolean;
  cell(row: FunctionCost): ComponentChildren;
}

const MEASURES = {
  self: { title: "Self", help: "In the function’s own code" },
  total: { title: "Total", help: "In the function and all that it calls" },
};

/** A brief table has room only for the change. */
export function columnsOf(measure: Measure, all: FunctionCost[], compared: boolean, brief: boolean): Column[] {
  const { title, help } = MEASURES[measure];
  const most = peak(all, measure);
  if (!compared) {
    return [{ order: measure, title, help, wide: true, cell: (row) => <Amount value={row[measure]} most={most} /> }];
  }
  const before: Column = {
    order: `${measure}-before`,
    title: `${title} before`,
    help,
    cell: (row) => <Value value={sides(row, measure)[0]} />,
  };
  const after: Column = {
    order: measure,
    title: `${title} after`,
    help,
    cell: (row) => <Value value={row[measure]} />,
  };
  const change: Column = {
    order: `${measure}-change`,
    title: <ChangeTitle title={`${title} change`} />,
    help,
    wide: true,
    cell: (row) => <Change sides={sides(row, measure)} most={most} />,
  };
  return brief ? [change] : [before, after, change];
}
