import type { FunctionComponent } from "preact";
import { DisassemblyView } from "../views/DisassemblyView";
import { FlameView } from "../views/FlameView";
import { TableView } from "../views/FunctionList";
import { GraphView } from "../views/GraphView";
import { SandwichView } from "../views/SandwichView";
import { SourceView } from "../views/SourceView";

export interface Tab {
  id: string;
  title: string;
  View: FunctionComponent;
  /** It shows the function's details itself. */
  ofOneFunction?: boolean;
  /** It needs no profile. */
  standalone?: boolean;
}

/** The tabs, in the order of their keys. */
export const VIEWS: Tab[] = [
  { id: "", title: "Flame graph", View: FlameView },
  { id: "sandwich", title: "Sandwich", View: SandwichView, ofOneFunction: true },
  { id: "functions", title: "Functions", View: TableView },
  { id: "graph", title: "Call graph", View: GraphView },
  { id: "source", title: "Source", View: SourceView, ofOneFunction: true },
  { id: "disasm", title: "Disassembly", View: DisassemblyView, ofOneFunction: true },
];

export function viewOf(views: Tab[], state: URLSearchParams): Tab {
  return views.find(({ id }) => id === state.get("view")) ?? views[0];
}
