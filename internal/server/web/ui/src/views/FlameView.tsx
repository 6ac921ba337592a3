import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Flame } from "../flame/Flame";
import { Legend } from "../flame/Legend";
import { functionOf } from "../flame/paint";
import { bottomUp, type Frame, topDown } from "../model/frame";
import { zoomToShow } from "../model/layout";
import { Hits } from "../model/search";
import { follow, trailTo } from "../model/trail";
import { focusView, useFocusOnMount, useKeys } from "../parts/hooks";
import { Icon } from "../parts/Icon";
import { useProfile } from "../shell/profile";
import { useStep } from "../shell/Search";
import { useSession } from "../shell/session";

/** Where stepping through a search has got to. */
interface Cursor {
  index: number;
  hits?: Hits;
  /** The last zoom that a step set. */
  zoom?: Frame;
}

export function FlameView() {
  const { state, go, adjust } = useSession();
  const { tree, matches, indexOf } = useProfile();
  const inverted = state.has("invert");
  const trail = state.get("zoom") ?? "";
  const root = useMemo(() => (inverted ? bottomUp(tree) : topDown(tree)), [tree, inverted]);
  const zoom = useMemo(() => follow(root, trail), [root, trail]);
  const [picked, setPicked] = useState<Frame>();
  const nameOf = (frame: Frame) => (frame.parent ? functionOf(frame).name : "");
  const selected = picked?.walk === root.walk && nameOf(picked) === (state.get("fn") ?? "") ? picked : undefined;

  function select(frame: Frame, within = zoom, move = adjust) {
    setPicked(frame);
    move({ fn: nameOf(frame), zoom: trailTo(within) });
  }

  function zoomTo(frame: Frame) {
    setPicked(frame);
    go({ fn: nameOf(frame), zoom: trailTo(frame) });
    focusView();
  }

  const cursor = useMemo((): Cursor | undefined => matches && { index: -1 }, [root, matches]);
  useStep((by) => {
    if (!cursor || !matches) return;
    cursor.hits ??= new Hits(root, matches.marked);
    const wanted = Math.max(cursor.index + by, 0);
    cursor.index = cursor.hits.at(wanted) ? wanted : 0;
    const hit = cursor.hits.at(cursor.index);
    if (!hit) return;
    // Back returns to a zoom that the user chose, and passes over those of the search.
    const within = zoomToShow(hit);
    const leavesUsersZoom = zoom !== cursor.zoom && zoom !== within;
    if (within !== zoom) cursor.zoom = within;
    select(hit, within, leavesUsersZoom ? go : adjust);
  });

  function invert() {
    go({ invert: inverted ? "" : "1", zoom: "" });
    focusView();
  }

  useKeys({ i: invert });
  useFocusOnMount();
  return (
    <div class="column">
      <div class="strip">
        <Breadcrumbs zoom={zoom} onZoom={zoomTo} />
        <button type="button" aria-pressed={inverted} title="Start from where the cost is spent (i)" onClick={invert}>
          <Icon name="invert" />
          Invert
        </button>
      </div>
      <Flame
        label="Flame graph"
        primary
        searched
        zoom={zoom}
        selected={selected}
        chosen={selected ? undefined : indexOf(state.get("fn") ?? "")}
        onZoom={zoomTo}
        onSelect={select}
      />
      <Legend sizes="Width is before plus after." />
    </div>
  );
}

/** Of a long path, only the root and this many of the last steps are shown. */
const CRUMBS = 6;

function Breadcrumbs({ zoom, onZoom }: { zoom: Frame; onZoom(frame: Frame): void }) {
  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    ref.current?.scrollTo({ left: ref.current.scrollWidth });
  });
  const skipped = zoom.depth - CRUMBS;
  const crumbs = zoom.path.filter(({ depth }) => depth === 0 || depth >= skipped);
  const hint = zoom.walk.upward ? "Functions by their own cost, with their callers below." : "Click a frame to zoom.";
  return (
    <nav class="crumbs" aria-label="Zoom" ref={ref}>
      {crumbs.map((frame) => (
        <button
          key={frame.depth}
          type="button"
          class="quiet"
          title={functionOf(frame).name}
          aria-current={frame === zoom}
          onClick={() => onZoom(frame)}
        >
          {frame.depth === skipped && skipped > 1 ? "…" : functionOf(frame).short}
        </button>
      ))}
      {zoom.depth === 0 && <span class="muted">{hint}</span>}
    </nav>
  );
}
