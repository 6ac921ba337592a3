import { useRef, useState } from "preact/hooks";
import type { Summary } from "../api/types";
import { sentence } from "../model/format";
import { guidesBuilds } from "../model/pgo";
import { useKeys } from "../parts/hooks";
import { Icon } from "../parts/Icon";
import { useSession } from "./session";

const FORMATS = [
  { endpoint: "pprof", file: "profile.pb.gz", title: "pprof", help: "for go tool pprof" },
  { endpoint: "folded", file: "profile.folded", title: "Folded stacks", help: "for other flame graph tools" },
  { endpoint: "svg", file: "flame.svg", title: "Flame graph", help: "as SVG" },
  { endpoint: "dot", file: "graph.dot", title: "Call graph", help: "as DOT" },
  { endpoint: "top", file: "top.json", title: "Functions", help: "as JSON" },
];

export async function save(reply: Response, file: string) {
  const href = URL.createObjectURL(await reply.blob());
  Object.assign(document.createElement("a"), { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function Downloads({ summary }: { summary?: Summary }) {
  const { client, query } = useSession();
  const menu = useRef<HTMLDivElement>(null);
  const [error, setError] = useState("");
  useKeys({ d: () => menu.current?.togglePopover() });

  async function download(endpoint: string, file: string) {
    try {
      await save(await client.get(endpoint, query), file);
      menu.current?.hidePopover();
    } catch (error) {
      setError((error as Error).message);
    }
  }

  return (
    <>
      <button type="button" class="quiet square" title="Download (d)" aria-label="Download" popovertarget="downloads">
        <Icon name="download" />
      </button>
      <div id="downloads" class="menu" popover="auto" ref={menu} onToggle={() => setError("")}>
        <h2>Download, with the filters in force</h2>
        {FORMATS.map(({ endpoint, file, title, help }, i) => (
          <button
            key={endpoint}
            type="button"
            class="quiet"
            autofocus={i === 0}
            onClick={() => download(endpoint, file)}
          >
            {title}{" "}
            <span class="muted">
              {help}
              {endpoint === "pprof" && summary && guidesBuilds(summary) && ", or as default.pgo"}
            </span>
          </button>
        ))}
        {error && <p role="alert">{sentence(error)}</p>}
      </div>
    </>
  );
}
