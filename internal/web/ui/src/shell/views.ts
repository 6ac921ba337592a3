import { DisassemblyView } from "../views/DisassemblyView";
import { FlameView } from "../views/FlameView";
import { TableView } from "../views/FunctionList";
import { GraphView } from "../views/GraphView";
import { SandwichView } from "../views/SandwichView";
import { SourceView } from "../views/SourceView";

/** The tabs, in the order of their keys. A view that is about one function shows its details itself. */
export const VIEWS = [
  { id: "", title: "Flame graph", View: FlameView, ofOneFunction: false },
  { id: "sandwich", title: "Sandwich", View: SandwichView, ofOneFunction: true },
  { id: "functions", title: "Functions", View: TableView, ofOneFunction: false },
  { id: "graph", title: "Call graph", View: GraphView, ofOneFunction: false },
  { id: "source", title: "Source", View: SourceView, ofOneFunction: true },
  { id: "disasm", title: "Disassembly", View: DisassemblyView, ofOneFunction: true },
];

export function viewOf(state: URLSearchParams) {
  return VIEWS.find(({ id }) => id === state.get("view")) ?? VIEWS[0];
}
